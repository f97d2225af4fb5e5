// SPDX-License-Identifier: MIT
/* The aging drivers, as a run uses them. */
#include "common/units.h"
#include "run/state.h"

int aging_start(struct run *run, struct ager *ager, struct aging_order order, struct error *err)
{
	auto_free struct aging_target *targets = xcalloc(run->guest_count, sizeof(*targets));

	for_each_guest(guest, run)
		targets[guest->index] =
			(struct aging_target){ guest->cgroup->path, guest->place->node->id,
					       guest->vm.pid, guest->qemu.ram,
					       guest->qemu.ram_size };
	order.targets = targets;
	order.target_count = run->guest_count;
	return ager_start(ager, &order, &run->host.journal, err);
}

int aging_do(struct run *run, struct aging_order order, struct error *err)
{
	double patience = (double)(run->plan->stall_timeout * order.rounds);
	const struct vm *clock = &run->guests->vm;
	uint64_t begun = clock->watched;

	progress_step(&run->record->progress, "aging with %s", order.driver->name);
	if (aging_start(run, &run->side_ager, order, err))
		return -1;
	while (!ager_is_done(&run->side_ager)) {
		if (watch_idly(run, err))
			return -1;
		if (vm_seconds_since(clock, begun) > patience)
			return error_set(err, STATUS_FAIL, "aging with %s has not ended after %s",
					 order.driver->name, format_seconds(patience).s);
	}
	return ager_stop(&run->side_ager, err);
}

void aging_stop(struct run *run)
{
	struct error err;

	if (ager_stop(&run->ager, &err))
		result_judge_error(run->findings, &err);
	if (ager_stop(&run->side_ager, &err))
		result_judge_error(run->findings, &err);
}
