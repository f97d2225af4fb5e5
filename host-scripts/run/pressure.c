// SPDX-License-Identifier: MIT
/*
 * Leaving the guests less memory than they will want, by a limit on each one's cgroup or by ballast
 * on their nodes. It comes after the boot, which takes twice as long under pressure.
 */
#include <inttypes.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>

#include "common/file.h"
#include "common/units.h"
#include "run/state.h"

#define LEAST_FREE_SWAP (2 * MIB)

struct squeeze {
	const char *whose;
	uint64_t start, last_gain;
	uint64_t first, least, target;
};

static struct squeeze squeeze_start(const struct run *run, const char *whose, uint64_t now,
				    uint64_t target)
{
	return (struct squeeze){ whose, clock_ns(), run->guests->vm.watched, now, now, target };
}

/* Reclaim may be slow for as long as it gets anywhere. */
static int squeeze_follow(struct run *run, struct squeeze *squeeze, uint64_t now, struct error *err)
{
	const struct vm *clock = &run->guests->vm;

	if (now < squeeze->least) {
		squeeze->least = now;
		squeeze->last_gain = clock->watched;
	}
	if (squeeze->first > squeeze->target)
		progress_advance(&run->record->progress,
				 (double)(squeeze->first - squeeze->least) /
					 (double)(squeeze->first - squeeze->target),
				 seconds_since(squeeze->start), format_size(now).s);
	if (vm_seconds_since(clock, squeeze->last_gain) <= (double)run->plan->stall_timeout)
		return watch_idly(run, err);
	return error_set(err, STATUS_FAIL, "the host's reclaim is stuck with %s of %s",
			 format_size(now).s, squeeze->whose);
}

uint64_t pressure_resident(const struct guest *guest)
{
	uint64_t bytes = UINT64_MAX;

	file_read_number(guest->cgroup->dir, "memory.current", &bytes);
	return bytes;
}

static int await_limit(struct guest *guest, pid_t writer, struct error *err)
{
	struct run *run = guest->run;
	struct squeeze squeeze =
		squeeze_start(run, guest->name, pressure_resident(guest), run->plan->limit);
	int status;

	while (!process_wait(writer, 0, &status)) {
		if (squeeze_follow(run, &squeeze, pressure_resident(guest), err)) {
			kill(writer, SIGKILL);
			process_wait(writer, 5000, &status);
			return -1;
		}
	}
	errno = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
	return errno ? error_sys(err, "cannot set %s", run->plan->scenario->pressure.knob) : 0;
}

static int limit_cgroup(struct guest *guest, struct error *err)
{
	const char *knob = guest->run->plan->scenario->pressure.knob;
	uint64_t limit = guest->run->plan->limit;
	pid_t writer;

	progress_step(&guest->run->record->progress, "lowering %s of %s to %s", knob, guest->name,
		      format_size(limit).s);
	writer = cgroup_start_limiting(guest->cgroup, knob, limit, err);
	if (writer < 0 || await_limit(guest, writer, err))
		return -1;
	if (!file_read_number(guest->cgroup->dir, knob, &guest->limit) || guest->limit != limit)
		return error_set(err, STATUS_ERROR,
				 "%s does not read %" PRIu64 " after we wrote that", knob, limit);
	return 0;
}

static int fill_node(struct run *run, struct ballast *ballast, const struct place *place,
		     struct error *err)
{
	auto_free char *name = xasprintf("node %u", place->node->id);
	uint64_t room = run->plan->limit * place->neighbours;
	struct squeeze squeeze;

	progress_step(&run->record->progress, "locking all but %s of %s", format_size(room).s,
		      name);
	/* If we were swapped, our readahead would bring the guests' pages back on any node. */
	mlockall(MCL_CURRENT | MCL_FUTURE);
	if (ballast_start(ballast, place->node->id, run->plan->facts->numa, room, err))
		return -1;
	squeeze = squeeze_start(run, name, ballast->room, room);
	while (!ballast->full)
		if (ballast_check(ballast, err) ||
		    squeeze_follow(run, &squeeze, ballast->room, err))
			return -1;
	return 0;
}

static int limit_node(struct guest *guest, struct error *err)
{
	struct run *run = guest->run;
	struct ballast *ballast = &run->host.ballasts[guest->place->node - run->plan->facts->nodes];

	if (!ballast->helper.pid && fill_node(run, ballast, guest->place, err))
		return -1;
	guest->limit = ballast->room / guest->place->neighbours;
	json_set_count(guest->about, "node_ballast_bytes", ballast->locked);
	return 0;
}

int pressure_apply(struct run *run, struct error *err)
{
	watch_step(run, "(limit)");
	if (!run->plan->limit)
		return 0;
	for_each_pressed(guest, run) {
		if ((pressure_is_by_node(run->plan->scenario) ? limit_node : limit_cgroup)(guest,
											   err))
			return -1;
		json_set_count(guest->about, "limit_bytes", guest->limit);
	}
	return 0;
}

/* The guests would then stall or be killed, and the kernel would get the blame. */
int pressure_check_swap(const struct run *run, struct error *err)
{
	struct sysinfo info;

	if (!pressure_is_asked(run->plan->scenario) || sysinfo(&info) ||
	    (uint64_t)info.freeswap * info.mem_unit >= LEAST_FREE_SWAP)
		return 0;
	error_set(err, STATUS_ERROR, "the host's swap is full, so nothing more can be evicted");
	return error_fix(err, "stop whatever else swaps, or raise host.swap_size");
}

/* From outside, that looks like any other SIGKILL. */
void pressure_explain(struct run *run, struct error *err)
{
	const struct scenario *scenario = run->plan->scenario;

	for_each_machine(guest, run) {
		if (err->status != STATUS_FAIL || !guest->at_fault ||
		    !cgroup_oom_kills(guest->cgroup))
			continue;
		error_wrap(err, "%s was killed for memory by the host",
			   guest->place ? guest->name : "the phase");
		if (run->plan->limit && !pressure_is_by_node(scenario) &&
		    streq(scenario->pressure.knob, "memory.max"))
			error_fix(
				err,
				"reclaim could not hold it to %s: raise the limit, add swap, or --set pressure.knob=memory.high",
				format_size(run->plan->limit).s);
		else
			error_fix(err,
				  "the host or its node ran out: ease the pressure, or add swap");
	}
}
