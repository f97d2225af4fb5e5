// SPDX-License-Identifier: MIT
/* From guests that have been started to ones that are in place, and ready for the first phase. */
#include "common/units.h"
#include "run/state.h"
#include "vm/placement.h"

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

	guest_record_command(guest, "memcached", &plan->memcached);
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

int guests_boot(struct run *run, struct error *err)
{
	size_t count = run->plan->scenario->guest.count;

	if (count > 1)
		progress_step(&run->record->progress, "booting %zu guests", count);
	else if (count)
		progress_step(&run->record->progress, "booting guest 0");
	return guests_start(run, err) || await_boots(run, err) ? -1 : observe_attach(run, err);
}

/*
 * Swap readahead puts pages where the reader wants its own, so a stray is no fault of the kernel.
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
