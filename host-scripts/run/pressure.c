// SPDX-License-Identifier: MIT
/*
 * Leaving the guests less memory than they will want, by a limit on each one's cgroup, by one for
 * them all, or by ballast on their nodes. It comes after the boot, which takes twice as long under
 * pressure.
 */
#include "run/pressure.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/mman.h>

#include "bare/replay/turns.h"
#include "common/file.h"
#include "host/limit.h"
#include "host/replay-tuning.h"
#include "run/timeline.h"
#include "run/watch.h"
#include "workload/guest-lines.h"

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

static int await_limit(struct run *run, const struct cgroup *cgroup, const char *whose,
		       uint64_t limit, struct limit_write *writer, struct error *err)
{
	struct squeeze squeeze = {};
	uint64_t resident;

	while (!limit_write_check(writer, err) && !cgroup_resident(cgroup, &resident, err)) {
		if (!writer->pid)
			return 0;
		if (!squeeze.whose)
			squeeze = squeeze_start(run, whose, resident, limit);
		if (squeeze_follow(run, &squeeze, resident, err))
			break;
	}
	limit_write_cancel(writer);
	return -1;
}

static int limit_cgroup(struct run *run, const struct cgroup *cgroup, const char *whose,
			uint64_t limit, struct error *err)
{
	const char *knob = run->plan->scenario->pressure.knob;
	struct limit_write writer;
	uint64_t now;

	if (!run->pressed.phase)
		progress_step(&run->record->progress, "lowering %s of %s to %s", knob, whose,
			      format_size(limit).s);
	if (limit_write_start(&writer, cgroup, knob, limit, err) ||
	    await_limit(run, cgroup, whose, limit, &writer, err))
		return -1;
	if (!file_read_number(cgroup->dir, knob, &now) || now != limit)
		return error_set(err, STATUS_ERROR,
				 "%s does not read %" PRIu64 " after we wrote that", knob, limit);
	return 0;
}

/* For @phase, or the scenario's if that is NULL. The host has one only if there is no guest. */
static uint64_t planned_limit(const struct run *run, const struct phase *phase,
			      const struct machine *machine)
{
	const struct workplan *work = &run->plan->work;
	long guest = machine_guest_number(machine);

	if (guest < 0 && run->guest_count)
		return 0;
	return phase ? phase_of_guest(work, phase, guest)->limit : workplan_of(work, guest)->limit;
}

/* A phase's own limit is for the guest's pages, so its process gets room beside them. */
static uint64_t cgroup_limit(const struct run *run, const struct machine *machine)
{
	return machine->limit + (run->pressed.phase ? ROUND_UP((uint64_t)machine->own_bytes.value,
							       run->plan->facts->page_size) :
						      0);
}

static int limit_each(struct run *run, struct error *err)
{
	list_for_each(machine, &run->machines)
		if (machine->limit && limit_cgroup(run, machine->cgroup, machine->name,
						   cgroup_limit(run, machine), err))
			return -1;
	return 0;
}

static int limit_all(struct run *run, struct error *err)
{
	uint64_t pool = 0, whole = 0;

	list_for_each(guest, &run->machines) {
		pool += guest->limit;
		whole += guest->place ? cgroup_limit(run, guest) : 0;
	}
	list_for_each(guest, &run->machines)
		guest->pool = guest->place ? pool : 0;
	return limit_cgroup(run, &run->host.shared_cgroup, "the guests", whole, err);
}

static int fill_node(struct run *run, struct ballast *ballast, const struct node *node,
		     uint64_t available, struct error *err)
{
	auto_free char *name = xasprintf("node %u", node->id);
	struct squeeze squeeze;

	progress_step(&run->record->progress, "locking all but %s of %s", format_size(available).s,
		      name);
	/* If we were swapped, our readahead would bring the guests' pages back on any node. */
	mlockall(MCL_CURRENT | MCL_FUTURE);
	*ballast = (struct ballast){ .cgroup = run->host.ballast_cgroup.path,
				     .node = node->id,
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

/* Guests that are alike are each held to an equal part of the node. */
static int limit_node(struct run *run, const struct node *node, struct ballast *ballast,
		      struct error *err)
{
	bool alike = !run->plan->work.others.count && !run->pressed.phase;
	uint64_t wanted = 0;

	list_for_each(guest, &run->machines)
		wanted += guest->place && guest->place->node == node ? guest->limit : 0;
	if (!wanted)
		return 0;
	if (!ballast->helper.pid && fill_node(run, ballast, node, wanted, err))
		return -1;
	list_for_each(guest, &run->machines) {
		if (!guest->place || guest->place->node != node)
			continue;
		if (alike)
			guest->limit = ballast->available / guest->place->neighbours;
		guest->pool = alike ? guest->limit : wanted;
		json_set_count(guest->about, "node_ballast_bytes", ballast->locked);
	}
	return 0;
}

static int limit_nodes(struct run *run, struct error *err)
{
	const struct facts *facts = run->plan->facts;

	/* A replay must come to its next pause before it has used up the pages between two. */
	if (run->pressed.phase && facts->runs_on == RUNS_ON_EMULATOR &&
	    replay_tuning_for_node(&run->host.journal, 3 * PAUSE_PAGES,
				   run->plan->scenario->host.set, err))
		return -1;
	for (size_t i = 0; i < facts->node_count; i++)
		if (limit_node(run, &facts->nodes[i], &run->host.ballasts[i], err))
			return -1;
	return 0;
}

/* Only before its first replay does a guest's process hold nothing else. */
static int measure_own_memory(const struct run *run, struct machine *machine, struct error *err)
{
	uint64_t bytes;

	if (machine->own_bytes.known || !workplan_has_replay(&run->plan->work))
		return 0;
	if (cgroup_in_use(machine->cgroup, &bytes, err))
		return -1;
	machine->own_bytes = number_count(bytes);
	return 0;
}

static int press(struct run *run, const struct phase *phase, struct error *err)
{
	const char *by = phase ? phase->pressure : run->plan->scenario->pressure.by;

	timeline_step(run, "(limit)");
	run->pressed.by = by;
	run->pressed.phase = phase;
	list_for_each(machine, &run->machines) {
		machine->limit = machine->pool = planned_limit(run, phase, machine);
		if (measure_own_memory(run, machine, err))
			return -1;
	}
	if ((streq(by, "node")	 ? limit_nodes :
	     streq(by, "shared") ? limit_all :
				   limit_each)(run, err))
		return -1;
	list_for_each(machine, &run->machines)
		if (machine->limit && (!phase || !json_object_get(machine->about, "limit_bytes")))
			json_set_count(machine->about, "limit_bytes", machine->limit);
	return 0;
}

int pressure_apply(struct run *run, struct error *err)
{
	return press(run, NULL, err);
}

int pressure_lift(struct run *run, struct error *err)
{
	const char *knob = run->plan->scenario->pressure.knob, *by = run->pressed.by;

	if (!by)
		return 0;
	run->pressed.by = NULL;
	for (size_t i = 0; i < MAX_NODES; i++)
		ballast_stop(&run->host.ballasts[i]);
	if (streq(by, "shared"))
		return file_write(run->host.shared_cgroup.dir, knob, "max", err);
	list_for_each(machine, &run->machines)
		if (machine->limit && file_write(machine->cgroup->dir, knob, "max", err))
			return -1;
	return 0;
}

static bool is_pressed_as(const struct run *run, const struct phase *phase)
{
	const struct phase *now = run->pressed.phase;

	if (!now || !phase)
		return now == phase;
	list_for_each(machine, &run->machines)
		if (planned_limit(run, phase, machine) != planned_limit(run, now, machine))
			return false;
	return streq(phase->pressure, now->pressure);
}

int pressure_enter(struct run *run, const struct phase *phase, struct error *err)
{
	const struct phase *own = phase->limit ? phase : NULL;

	if (run->pressed.by && is_pressed_as(run, own))
		return 0;
	return pressure_lift(run, err) ?: press(run, own, err);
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
		if (guest->limit && !streq(run->pressed.by ?: "node", "node") &&
		    streq(scenario->pressure.knob, "memory.max"))
			error_fix(
				err,
				"reclaim could not hold it to %s: raise the limit, add swap, or --set pressure.knob=memory.high",
				format_size(guest->limit).s);
		else
			error_fix(err,
				  "the host or its node ran out: ease the pressure, or add swap");
	}
}
