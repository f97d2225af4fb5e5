// SPDX-License-Identifier: MIT
/* Points the agers at the guests of a run, and waits for them. */
#include "run/aging.h"

#include "run/watch.h"

int aging_start(struct run *run, struct ager *ager, struct aging_order order, struct error *err)
{
	order.targets = run->guests;
	order.target_count = run->guest_count;
	return ager_start(ager, &order, &run->host.journal, err);
}

int aging_do(struct run *run, struct aging_order order, struct error *err)
{
	double patience = (double)(run->plan->stall_timeout * order.rounds);
	uint64_t begun = run_clock(run);

	progress_step(&run->record->progress, "aging with %s", order.driver->name);
	if (aging_start(run, &run->side_ager, order, err))
		return -1;
	while (!ager_is_done(&run->side_ager)) {
		if (watch_idly(run, err))
			return -1;
		if (run_seconds_since(run, begun) > patience)
			return error_set(err, STATUS_FAIL, "aging with %s has not ended after %s",
					 order.driver->name, format_seconds(patience).s);
	}
	return ager_stop(&run->side_ager, err);
}

void aging_stop(struct run *run)
{
	struct error err;

	if (ager_stop(&run->ager, &err))
		verdict_add_error(run->findings, &err);
	if (ager_stop(&run->side_ager, &err))
		verdict_add_error(run->findings, &err);
}
