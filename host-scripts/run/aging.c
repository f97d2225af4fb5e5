// SPDX-License-Identifier: MIT
/* The aging drivers, as a run uses them. */
#include "common/units.h"
#include "run/state.h"

/* Returns the ager, or NULL. */
static struct ager *start(struct run *run, struct aging_order order, struct error *err)
{
	size_t count = MAX(run->guest_count, 1);
	auto_free struct aging_target *targets = xcalloc(count, sizeof(*targets));
	struct ager *ager = &run->agers[run->agers[0].driver ? 1 : 0];

	for (size_t i = 0; i < count; i++)
		targets[i] = (struct aging_target){ run->host.cgroups[i].path,
						    run->plan->places[i].node->id };
	for_each_guest(guest, run) {
		targets[guest->index].qemu = guest->qemu.pid;
		targets[guest->index].ram = guest->qemu.ram;
		targets[guest->index].ram_size = guest->qemu.ram_size;
	}
	order.targets = targets;
	order.target_count = count;
	return ager_start(ager, &order, &run->host.journal, err) ? NULL : ager;
}

int aging_start(struct run *run, struct aging_order order, struct error *err)
{
	return start(run, order, err) ? 0 : -1;
}

int aging_do(struct run *run, struct aging_order order, struct error *err)
{
	double patience = (double)(run->plan->stall_timeout * order.rounds);
	const struct vm *clock = &run->guests->vm;
	struct ager *ager = start(run, order, err);
	uint64_t begun = clock->watched;

	if (!ager)
		return -1;
	while (!ager_is_done(ager)) {
		if (watch_idly(run, err))
			return -1;
		if (vm_seconds_since(clock, begun) > patience)
			return error_set(err, STATUS_FAIL, "aging with %s has not ended after %s",
					 order.driver->name, format_seconds(patience).s);
	}
	return ager_stop(ager, err);
}

void aging_stop(struct run *run)
{
	struct error err;

	for (size_t i = 0; i < MAX_AGERS; i++)
		if (ager_stop(&run->agers[i], &err))
			result_judge_error(run->findings, &err);
}
