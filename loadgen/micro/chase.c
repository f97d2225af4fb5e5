// SPDX-License-Identifier: MIT
/* chase: the time of a load that nothing can predict. */
#include "loadgen/micro/cycle.h"
#include "loadgen/micro/team.h"
#include "loadgen/micro/work.h"

#define LARGEST_BATCH (1 << 20)
#define LINKS_AT_ONCE 16384

struct chase {
	struct work *work;
	struct cycle cycle;
	const struct lap *laps;
	void **ends; /* where each thread got to */
};

static uint64_t first_line(const struct chase *chase, size_t thread)
{
	return chase->cycle.lines / chase->work->options->threads * thread;
}

/* A load may take a nanosecond or a swap-in, so a batch is as long as fits in a millisecond. */
static uint64_t follow(void *context, size_t thread)
{
	struct chase *chase = context;
	void *at = cycle_line(&chase->cycle, first_line(chase, thread));
	uint64_t loads = 0, batch = 16;

	do {
		uint64_t start = clock_ns();

		at = cycle_follow(at, batch);
		loads += batch;
		batch = clock_ns() - start < NS_PER_MS ? MIN(2 * batch, LARGEST_BATCH) :
							 MAX(batch / 2, 16);
	} while (work_continues(chase->work));
	chase->ends[thread] = at;
	return loads;
}

/* Stops early if it is back at @line. Returns the steps that it took. */
static uint64_t walk(const struct chase *chase, uint64_t *line, uint64_t most)
{
	uint64_t first = *line, steps = 0;

	while (steps < most && (!steps || *line != first)) {
		*line = cycle_next(&chase->cycle, *line);
		if (++steps % LARGEST_BATCH == 0)
			work_continues(chase->work);
	}
	return steps;
}

/* Returns 1 if a pointer on the thread's way was not the one that was written. */
static uint64_t replay(void *context, size_t thread)
{
	const struct chase *chase = context;
	uint64_t line = first_line(chase, thread);

	walk(chase, &line, chase->laps[thread].ops % chase->cycle.lines);
	return chase->ends[thread] != cycle_line(&chase->cycle, line);
}

static void report(const struct chase *chase)
{
	const struct lap *laps = chase->laps;
	struct work *work = chase->work;
	struct lap total = team_total(laps, work->options->threads);
	uint64_t ns = 0, line = 0, length = walk(chase, &line, UINT64_MAX);

	for (size_t i = 0; i < work->options->threads; i++)
		ns += laps[i].end - laps[i].start;
	work_metric(work, "latency_ns", (double)ns / (double)total.ops, "ns", "lower");
	work_metric(work, "seconds", ns_to_sec(total.end - total.start), "s", "neither");
	work_count(work, "ops", total.ops, "loads");
	work_count(work, "cycle", length, "lines");
	work_evidence(work,
		      (struct evidence){ "cycle", length, ">=", chase->cycle.lines, "lines" });
	work_evidence(work, (struct evidence){ "loads", total.ops, ">", 0, "loads" });
}

int chase_run(struct work *work, struct error *err)
{
	size_t threads = work->options->threads;
	auto_free struct lap *laps = xcalloc(2 * threads, sizeof(*laps));
	auto_free void **ends = xcalloc(threads, sizeof(*ends));
	struct chase chase = { work,
			       cycle_in(work_map(work->options->size, err), work->options->size),
			       laps, ends };

	if (!chase.cycle.region)
		return -1;
	for (uint64_t line = 0; line < chase.cycle.lines; line += LINKS_AT_ONCE) {
		cycle_link(&chase.cycle, line, MIN(line + LINKS_AT_ONCE, chase.cycle.lines));
		if (!work_continues(work))
			return 0;
	}
	work_begin(work);
	if (team_run(threads, follow, &chase, laps, err) ||
	    team_run(threads, replay, &chase, laps + threads, err))
		return -1;
	if (team_total(laps + threads, threads).ops)
		return error_set(err, STATUS_FAIL,
				 "memory is corrupt: the pointers led a thread astray");
	report(&chase);
	return 0;
}
