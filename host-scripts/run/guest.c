// SPDX-License-Identifier: MIT
/* Starting the guests, and stopping them. */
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

void guest_record_command(struct guest *guest, const char *program, const struct strv *argv)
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
	guest_record_command(guest, "qemu", &argv);
	return vm_start(&guest->vm,
			&(struct vm_launch){ &argv, enter_place, guest, { scratch }, files }, err);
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
