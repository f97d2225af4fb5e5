// SPDX-License-Identifier: MIT
/* Sums up the guests that compete for one limit or node. */
#include "run/pool.h"

#include "result/refaults.h"
#include "workload/guest-lines.h"

static void record_shares(const struct jobs *jobs, const char *phase)
{
	struct result *result = &jobs->run->record->result;
	uint64_t all = 0, bytes = 0;
	struct error unknown = {};

	list_for_each(guest, &jobs->run->machines)
		if (guest->place &&
		    !sample_get(&guest->last_sample, "cgroup.current", &bytes, &unknown))
			all += bytes;
	list_for_each(guest, &jobs->run->machines) {
		auto_free char *prefix =
			xasprintf("%s.guest%ld", phase, machine_guest_number(guest));

		if (!guest->place)
			continue;
		sample_get(&guest->last_sample, "cgroup.current", &bytes, &unknown);
		result_measure(result, prefix, &(struct metric){ MEMORY_SHARE, "%" },
			       number_real(100 * (double)bytes / (double)MAX(all, 1)),
			       unknown.status ? unknown.text : NULL);
		list_for_each(it, &jobs->list)
			if (it->machine == guest)
				result_measure(result, prefix,
					       &(struct metric){ "swap_ins", "pages", "lower" },
					       it->job.swap_ins, NULL);
	}
}

void pool_record_shares(const struct jobs *jobs)
{
	const struct phase *phase = jobs->phase;

	if (!phase->on_host && !phase->limit && jobs->run->guest_count > 1 &&
	    (jobs->run->plan->work.others.count || streq(phase->pressure, "shared")))
		record_shares(jobs, phase->name);
}

struct pressure_seen pool_look_at(const struct jobs *jobs, const struct running_job *running)
{
	const struct run *run = jobs->run;
	const struct machine *own = running->machine;
	struct pressure_seen seen = { &running->rise, running->job.pool,
				      run->plan->facts->page_size,
				      own->place && scenario_backing(run->plan->scenario) ==
							    BACKING_FILE };

	list_for_each(other, &run->machines) {
		const struct workplan *work =
			workplan_of(&run->plan->work, machine_guest_number(other));
		const struct phase *phase = list_find(&work->phases, jobs->phase->name);

		if (other == own)
			pressure_seen_add(&seen, &other->last_sample,
					  running->job.phase->footprint);
		else if (running->job.pooled && own->place && other->place &&
			 (other->place->node == own->place->node ||
			  !streq(phase->pressure, "node")))
			pressure_seen_add(&seen, &other->last_sample,
					  phase->footprint ?: work->footprint);
	}
	return seen;
}
