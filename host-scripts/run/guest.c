// SPDX-License-Identifier: MIT
/* From no guests to ones that are ready for the first phase, and back. */
#include "common/units.h"
#include "run/state.h"
#include "support/bind.h"
#include "vm/disk.h"
#include "vm/placement.h"

int guest_job_died(struct guest *guest, const char *program, const json_t *exit, struct error *err)
{
	const char *cause = json_get_text(exit, "cause");

	guest->at_fault = true;
	if (!json_get_bool(exit, "out_of_memory"))
		return error_set(err, STATUS_FAIL, "%s in %s %s", program, guest->name, cause);
	error_set(err, STATUS_FAIL, "%s in %s %s: %s ran out of memory", program, guest->name,
		  cause, guest->place ? "the guest" : "it");
	return guest->place ?
		       error_fix(err, "raise guest.memory, or leave it out and it is derived") :
		       -1;
}

/* Before exec, so that all of QEMU's memory is charged to the cgroup and lies on the node. */
static int enter_place(const void *context, struct error *err)
{
	const struct guest *guest = context;

	bind_oom_order(OOM_NEXT);
	return cgroup_join(guest->cgroup, err) ?:
		       placement_bind(guest->place, guest->run->plan->facts->numa, err);
}

static void log_console(void *context, const char *line)
{
	struct guest *guest = context;

	if (guest->place)
		folder_append_console(&guest->run->record->folder, guest->index, line);
	else
		folder_append(&guest->run->record->folder, FILE_HOST_OUTPUT, line);
}

static void describe_command(struct guest *guest, const char *program, const struct strv *argv)
{
	auto_free char *line = strv_join(argv);

	json_set_text(json_child(guest->about, program), "command", line);
}

static int set_up(struct run *run, size_t index, struct error *err)
{
	struct guest *guest = &run->guests[index];
	json_t *result = run->record->result.json;

	guest->run = run;
	guest->index = index;
	guest->cgroup = &run->host.cgroups[index];
	guest->about = json_pack("{s:o}", "cgroup", json_text(guest->cgroup->path));
	if (index < run->plan->scenario->guest.count) {
		run->guest_count++;
		snprintf(guest->name, sizeof(guest->name), "guest %zu", index);
		guest->place = &run->plan->places[index];
		json_object_set(guest->about, "kernel_image", run->images.guest.about);
		json_array_append_new(json_object_get(result, "guests"), guest->about);
	} else {
		snprintf(guest->name, sizeof(guest->name), "the host");
		json_object_set_new(result, "host_phases", guest->about);
	}
	vm_init_guest(&guest->vm, guest->name, run->plan, &run->record->progress);
	guest->vm.console = (struct console){ .log = log_console, .context = guest };
	return probes_open(&guest->probes, run->plan->facts->arch,
			   guest->place ? PROBED_GUEST : PROBED_CGROUP, guest->cgroup->dir, err);
}

static int start_qemu(struct guest *guest, struct error *err)
{
	const struct plan *plan = guest->run->plan;
	bool files = scenario_needs(plan->scenario, false) & HAS_FILES;
	auto_close int scratch = files ? disk_create(plan->scratch_size, err) : -1;
	auto_strv struct strv argv = {};

	if (files && scratch < 0)
		return -1;
	qemu_guest_command(&argv, plan, guest->place, image_files(&guest->run->images.guest));
	describe_command(guest, "qemu", &argv);
	return vm_start(&guest->vm,
			&(struct vm_launch){ &argv, enter_place, guest, { scratch }, files }, err);
}

static int check_place(struct guest *guest, json_t *found, struct error *err)
{
	if (placement_check_threads(&guest->qemu, guest->place, found, err))
		return -1;
	return guest->run->plan->facts->numa ?
		       placement_check_memory(&guest->qemu, guest->place, found, err) :
		       0;
}

static int inspect_qemu(struct guest *guest, struct error *err)
{
	const struct plan *plan = guest->run->plan;
	struct qemu_facts *qemu = &guest->qemu;

	json_object_update_missing(guest->about, guest->vm.facts);
	if (qmp_inspect(&guest->vm, plan->facts->arch, qemu, err))
		return -1;
	json_set_text(json_child(guest->about, "qemu"), "version", qemu->version);
	if (!qemu->kvm || qemu->ram_size != plan->guest_memory) {
		error_set(err, STATUS_ERROR, "%s does not have KVM and %s of RAM, as planned",
			  guest->name, format_size(plan->guest_memory).s);
		return error_fix(err, "keep -accel and -m out of guest.qemu_args");
	}
	if (placement_pin(qemu, guest->place, err) ||
	    check_place(guest, json_child(guest->about, "placement"), err))
		return error_wrap(err, "%s", guest->name);
	return probes_attach(&guest->probes, qemu->pid, qemu->ram, qemu->ram_size, err);
}

static void start_memcached(struct guest *guest)
{
	const struct plan *plan = guest->run->plan;
	json_t *order = vm_order_start(JOB_MEMCACHED, &plan->memcached, false);

	describe_command(guest, "memcached", &plan->memcached);
	json_set_text(order, "socket", MEMCACHED_SOCKET);
	json_object_set_new(order, "on_disk", json_boolean(*plan->scenario->guest.disk));
	vm_send(&guest->vm, order);
}

static int blame_flags(const struct guest *guest, struct error *err)
{
	error_set(err, STATUS_ERROR, "memcached does not start with these flags: %s",
		  guest->vm.console.last[FROM_PROGRAMS] ?: "it gives no cause");
	return error_fix(err, "check memcached.args");
}

struct boot {
	bool greeted, ready;
	uint64_t greeted_at;
};

/* Each guest moves on at its own pace: hello, then its disks if it has any, then memcached. */
static int advance(struct guest *guest, struct boot *boot, json_t *message, struct error *err)
{
	const struct scenario *scenario = guest->run->plan->scenario;
	unsigned int needs = guest->place ? scenario_needs(scenario, false) : 0;
	bool disk = *scenario->guest.disk && (needs & HAS_LOAD);

	if (message_is(message, "hello") && !boot->greeted) {
		*boot = (struct boot){ true, !(needs & HAS_LOAD), guest->vm.watched };
		if (guest->place && inspect_qemu(guest, err))
			return -1;
		if (needs & HAS_FILES)
			vm_send(&guest->vm, vm_order_scratch("/var/tmp"));
		if (disk)
			vm_send(&guest->vm, message_new("use-disk"));
		else if (needs & HAS_LOAD)
			start_memcached(guest);
	} else if (message_is(message, "disk") && disk) {
		json_set_text(guest->about, "os", json_get_text(message, "os"));
		json_set_text(guest->about, "root_device", json_get_text(message, "device"));
		start_memcached(guest);
	}
	boot->ready |= boot->greeted && message_is(message, "ready");
	return 0;
}

static int check_patience(struct guest *guest, const struct boot *boot, struct error *err)
{
	double patience = (double)guest->run->plan->boot_timeout;

	if (!boot->greeted || boot->ready ||
	    vm_seconds_since(&guest->vm, boot->greeted_at) < patience)
		return 0;
	guest->at_fault = true;
	error_set(err, STATUS_FAIL, "memcached in %s does not listen after %s", guest->name,
		  format_seconds(patience).s);
	return error_fix(err, "if it is only slow, raise guest.timeout");
}

static int await_boots(struct run *run, struct error *err)
{
	auto_free struct boot *boots = xcalloc(run->machine_count, sizeof(*boots));

	for (size_t ready = 0; ready < run->machine_count;) {
		auto_json json_t *message = NULL;
		struct guest *from;

		/* An exit code, unlike a signal, means that memcached gave up by itself. */
		if (watch_guests(run, &from, &message, err))
			return json_object_get(message, "code") ? blame_flags(from, err) : -1;
		if (message && advance(from, &boots[from->index], message, err)) {
			from->at_fault = true;
			return -1;
		}
		ready = 0;
		for_each_machine(guest, run) {
			if (check_patience(guest, &boots[guest->index], err))
				return -1;
			ready += boots[guest->index].ready;
		}
	}
	return 0;
}

int guests_start(struct run *run, struct error *err)
{
	size_t count = run->host.cgroup_count;

	run->guests = xcalloc(count, sizeof(*run->guests));
	while (run->machine_count < count)
		if (set_up(run, run->machine_count++, err))
			return -1;
	for_each_machine(guest, run)
		if ((guest->place ? start_qemu : agent_start)(guest, err))
			return -1;
	return 0;
}

int guests_boot(struct run *run, struct error *err)
{
	size_t count = run->plan->scenario->guest.count;

	if (count > 1)
		progress_step(&run->record->progress, "booting %zu guests", count);
	else if (count)
		progress_step(&run->record->progress, "booting guest 0");
	return guests_start(run, err) || await_boots(run, err) ? -1 : observe_attach(run, err);
}

/* Swap readahead puts pages where the reader wants its own, so a stray is no fault of the kernel.
 */
void guests_check_places(struct run *run)
{
	struct error err;

	for_each_guest(guest, run) {
		if (check_place(guest, json_child(guest->about, "placement_at_end"), &err))
			record_warning(run->record, "%s, after the last phase: %s", guest->name,
				       err.text);
	}
}

void guests_stop(struct run *run)
{
	struct error stuck;

	/* The next guests' counters start anew. */
	run->step = NULL;
	for_each_machine(guest, run)
		vm_kill(&guest->vm);
	for_each_machine(guest, run) {
		if (vm_stop(&guest->vm, &stuck))
			result_judge_error(run->findings, &stuck);
		if (guest->at_fault)
			record_console(run->record, &guest->vm);
		vm_free(&guest->vm);
		probes_close(&guest->probes);
	}
	free(run->guests);
	run->guests = NULL;
	run->guest_count = run->machine_count = 0;
}
