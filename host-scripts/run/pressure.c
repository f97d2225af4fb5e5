// SPDX-License-Identifier: MIT
/*
 * Leaving the guests less memory than they will want, by a limit on each one's cgroup or by ballast
 * on their nodes. It comes after the boot, which takes twice as long under pressure.
 */
#include "run/pressure.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/mman.h>

#include "common/file.h"
#include "host/limit.h"
#include "run/timeline.h"
#include "run/watch.h"

struct squeeze {
	const char *whose;
	uint64_t start, last_gain;
	uint64_t first, least, target;
};

static struct squeeze squeeze_start(const struct run *run, const char *whose, uint64_t now,
				    uint64_t target)
{
	return (struct squeeze){ whose, clock_ns(), run_clock(run), now, now, target };
}

/* Reclaim may be slow for as long as it gets anywhere. */
static int squeeze_follow(struct run *run, struct squeeze *squeeze, uint64_t now, struct error *err)
{
	if (now < squeeze->least) {
		squeeze->least = now;
		squeeze->last_gain = run_clock(run);
	}
	if (squeeze->first > squeeze->target)
		progress_advance(&run->record->progress,
				 (double)(squeeze->first - squeeze->least) /
					 (double)(squeeze->first - squeeze->target),
				 seconds_since(squeeze->start), format_size(now).s);
	if (run_seconds_since(run, squeeze->last_gain) <= (double)run->plan->stall_timeout)
		return watch_idly(run, err);
	return error_set(err, STATUS_FAIL, "the host's reclaim is stuck with %s of %s",
			 format_size(now).s, squeeze->whose);
}

static int await_limit(struct run *run, const struct machine *machine, struct limit_write *writer,
		       struct error *err)
{
	struct squeeze squeeze = {};
	uint64_t resident;

	while (!limit_write_check(writer, err) &&
	       !cgroup_resident(machine->cgroup, &resident, err)) {
		if (!writer->pid)
			return 0;
		if (!squeeze.whose)
			squeeze =
				squeeze_start(run, machine->name, resident, run->plan->work.limit);
		if (squeeze_follow(run, &squeeze, resident, err))
			break;
	}
	limit_write_cancel(writer);
	return -1;
}

static int limit_cgroup(struct run *run, struct machine *machine, struct error *err)
{
	const char *knob = run->plan->scenario->pressure.knob;
	uint64_t limit = run->plan->work.limit;
	struct limit_write writer;

	progress_step(&run->record->progress, "lowering %s of %s to %s", knob, machine->name,
		      format_size(limit).s);
	if (limit_write_start(&writer, machine->cgroup, knob, limit, err) ||
	    await_limit(run, machine, &writer, err))
		return -1;
	if (!file_read_number(machine->cgroup->dir, knob, &machine->limit) ||
	    machine->limit != limit)
		return error_set(err, STATUS_ERROR,
				 "%s does not read %" PRIu64 " after we wrote that", knob, limit);
	return 0;
}

static int fill_node(struct run *run, struct ballast *ballast, const struct place *place,
		     struct error *err)
{
	auto_free char *name = xasprintf("node %u", place->node->id);
	uint64_t available = run->plan->work.limit * place->neighbours;
	struct squeeze squeeze;

	progress_step(&run->record->progress, "locking all but %s of %s", format_size(available).s,
		      name);
	/* If we were swapped, our readahead would bring the guests' pages back on any node. */
	mlockall(MCL_CURRENT | MCL_FUTURE);
	*ballast = (struct ballast){ .cgroup = run->host.ballast_cgroup.path,
				     .node = place->node->id,
				     .numa = run->plan->facts->numa,
				     .wanted = available };
	if (ballast_start(ballast, err))
		return -1;
	squeeze = squeeze_start(run, name, ballast->available, available);
	while (!ballast->full)
		if (ballast_check(ballast, err) ||
		    squeeze_follow(run, &squeeze, ballast->available, err))
			return -1;
	return 0;
}

static struct ballast *ballast_of(struct run *run, const struct machine *guest)
{
	return &run->host.ballasts[guest->place->node - run->plan->facts->nodes];
}

static int limit_node(struct run *run, struct machine *guest, struct error *err)
{
	struct ballast *ballast = ballast_of(run, guest);

	if (!ballast->helper.pid && fill_node(run, ballast, guest->place, err))
		return -1;
	guest->limit = ballast->available / guest->place->neighbours;
	json_set_count(guest->about, "node_ballast_bytes", ballast->locked);
	return 0;
}

int pressure_apply(struct run *run, struct error *err)
{
	timeline_step(run, "(limit)");
	list_for_each(machine, &run->machines) {
		/* The limit is for the host's phases only where there is no guest. */
		if (!run->plan->work.limit || (run->guest_count && !machine->place))
			break;
		if ((pressure_is_by_node(run->plan->scenario) ? limit_node :
								limit_cgroup)(run, machine, err))
			return -1;
		json_set_count(machine->about, "limit_bytes", machine->limit);
	}
	return 0;
}

void pressure_record_end(struct run *run)
{
	list_for_each(guest, &run->machines)
		if (guest->place && ballast_of(run, guest)->helper.pid)
			json_set_count(guest->about, "node_ballast_bytes_at_end",
				       ballast_of(run, guest)->locked);
}

/* From outside, that looks like any other SIGKILL. */
void pressure_explain(struct run *run, struct error *err)
{
	const struct scenario *scenario = run->plan->scenario;

	list_for_each(guest, &run->machines) {
		if (err->status != STATUS_FAIL || !guest->at_fault ||
		    !cgroup_saw_oom_kill(guest->cgroup))
			continue;
		error_wrap(err, "%s was killed for memory by the host",
			   guest->place ? guest->name : "the phase");
		if (run->plan->work.limit && !pressure_is_by_node(scenario) &&
		    streq(scenario->pressure.knob, "memory.max"))
			error_fix(
				err,
				"reclaim could not hold it to %s: raise the limit, add swap, or --set pressure.knob=memory.high",
				format_size(run->plan->work.limit).s);
		else
			error_fix(err,
				  "the host or its node ran out: ease the pressure, or add swap");
	}
}
