// SPDX-License-Identifier: MIT
/* What a run keeps an eye on in every step. */
#include "run/watch.h"

#include <sys/sysinfo.h>

#include "run/timeline.h"

/* MGLRU gives up on swap below 64 pages, and each CPU holds back some slots. */
#define LEAST_FREE_SWAP_PAGES 512

/* They take turns, so that one that talks without end cannot hide another's death. */
static int receive(struct run *run, struct machine **from, struct event *event, struct error *err)
{
	auto_free struct agent **quiet = xcalloc(run->machines.count + 1, sizeof(struct agent *));
	size_t count = 0;

	for (size_t i = 0; i < run->machines.count; i++) {
		*from = run->machines.items[run->turn++ % run->machines.count];
		if ((*from)->lost)
			continue;
		if (machine_check(*from, event, err))
			return -1;
		if (event->kind)
			return 0;
		quiet[count++] = &(*from)->agent;
	}
	agent_wait(quiet, count);
	return 0;
}

/* With full swap the guests would stall or be killed, and the kernel would get the blame. */
static int check_swap(struct run *run, struct error *err)
{
	struct sysinfo info;

	/* With each sample, and so also at both ends of a phase. */
	if (run->swap_checked == run->timeline.last.time)
		return 0;
	run->swap_checked = run->timeline.last.time;
	if (!pressure_is_asked(run->plan->scenario) || sysinfo(&info) ||
	    (uint64_t)info.freeswap * info.mem_unit >=
		    LEAST_FREE_SWAP_PAGES * run->plan->facts->page_size)
		return 0;
	error_set(err, STATUS_ERROR, "the host's swap is full, so nothing more can be evicted");
	return error_fix(err, "stop whatever else swaps, or raise host.swap_size");
}

int watch_machines(struct run *run, struct machine **from, struct event *event, struct error *err)
{
	int result = receive(run, from, event, err);

	kernel_log_read(&run->log, run->record);
	probes_call(&run->probes, poll);
	if (run->timeline.step && seconds_since(run->timeline.last.time) >= 1)
		timeline_step(run, run->timeline.step);
	if (result || check_swap(run, err))
		return -1;
	for (size_t i = 0; i < run->plan->facts->node_count; i++)
		if (ballast_check(&run->host.ballasts[i], err))
			return -1;
	if (ager_check(&run->ager, err) || ager_check(&run->side_ager, err))
		return -1;
	return record_check(run->record, err);
}

int watch_idly(struct run *run, struct error *err)
{
	auto_event struct event event = {};
	struct machine *from;

	return watch_machines(run, &from, &event, err);
}
