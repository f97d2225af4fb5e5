// SPDX-License-Identifier: MIT
/*
 * Measures DAMON by its kdamond's CPU time from one sleep to the next, in which it tests and then
 * clears the accessed bit of one page in each region. Its cost goes by the regions and not by the
 * size of the guest, so a sample of the pages is enough. Each region is one page.
 */
#include <fcntl.h>

#include "bare/cost/bench.h"
#include "bare/dirty.h"
#include "common/file.h"
#include "driver/kdamond.h"
#include "support/bind.h"

#define MOST_REGIONS 64
#define INTERVAL_US 5000
#define MOST_POLLS 20000
#define LEAST_SAMPLES_A_ROUND 5
#define MOST_SAMPLES_A_ROUND 20

static size_t count_regions(const struct bench *bench)
{
	return MIN(bench->options.pages, MOST_REGIONS);
}

/* A sample holds a sleep and a wake-up. Their cost varies, and weighs more among few regions. */
static size_t count_samples(const struct bench *bench)
{
	size_t each = (size_t)LEAST_SAMPLES_A_ROUND * MOST_REGIONS / MAX(count_regions(bench), 1);

	return MIN(each, MOST_SAMPLES_A_ROUND) * bench->options.rounds;
}

/* Time for the guest to read its pages while the kdamond sleeps. */
static uint64_t interval_us(const struct bench *bench)
{
	return INTERVAL_US + 2 * bench->options.pages * (getpagesize() / (4 * KIB));
}

static int configure(const struct bench *bench, struct error *err)
{
	size_t regions = count_regions(bench);

	if (kdamond_create(interval_us(bench), regions, 1, err) ||
	    kdamond_set_target(0, getpid(), regions, err))
		return kdamond_explain(err);
	for (size_t i = 0; i < regions; i++) {
		uintptr_t start = (uintptr_t)bench_page(bench, i * bench->options.pages / regions);

		if (kdamond_set_region(0, i, start, start + getpagesize(), err))
			return kdamond_explain(err);
	}
	return 0;
}

struct kdamond {
	pid_t pid;
	clockid_t clock;
	uint64_t cpu; /* when it last fell asleep */
};

static bool has_run(const struct kdamond *kdamond)
{
	return clock_read(kdamond->clock) != kdamond->cpu;
}

/* Only its sleep between two samples has the state I. */
static bool is_asleep(const struct kdamond *kdamond)
{
	auto_free char *path = xasprintf("/proc/%d/stat", kdamond->pid);
	auto_free char *stat = file_read(AT_FDCWD, path);

	return strstr(stat ?: "", ") I ");
}

static int await_next_sleep(struct bench *bench, struct kdamond *kdamond, struct error *err)
{
	for (int i = 0; i < MOST_POLLS; i++) {
		usleep(interval_us(bench) / 4);
		if (has_run(kdamond) && is_asleep(kdamond)) {
			kdamond->cpu = clock_read(kdamond->clock);
			return bench_step(bench, err);
		}
	}
	return error_set(err, STATUS_INVALID, "the kdamond does not finish taking its samples");
}

/* A round does not count if the kdamond woke up while the guest was reading. */
static int measure(struct bench *bench, struct kdamond *kdamond, enum page_state state,
		   struct error *err)
{
	size_t wanted = count_samples(bench), counted = 0;

	/* Then neither of us preempts the other. */
	bind_priority(kdamond->pid, BENCH_PRIORITY);
	clock_getcpuclockid(kdamond->pid, &kdamond->clock);
	if (await_next_sleep(bench, kdamond, err))
		return -1;
	for (size_t tries = 0; counted < wanted && tries < 4 * wanted; tries++) {
		uint64_t before = kdamond->cpu;
		bool undisturbed;

		if (state == PAGES_YOUNG &&
		    (vm_flush(bench->vm, err) || bench_read_pages(bench, NULL, err)))
			return -1;
		undisturbed = is_asleep(kdamond) && !has_run(kdamond);
		if (await_next_sleep(bench, kdamond, err))
			return -1;
		if (undisturbed)
			bench_note(bench, "damon", page_state_names[state], kdamond->cpu - before,
				   count_regions(bench));
		counted += undisturbed;
	}
	return counted ? 0 :
			 error_set(err, STATUS_SKIP, "the guest is too slow for DAMON's interval");
}

int bench_damon(struct bench *bench, enum page_state state, struct error *err)
{
	struct kdamond kdamond = {};
	struct error later;
	int result;

	if (!bench->may_use_damon)
		return kdamond_check(err) ?: error_set(err, STATUS_SKIP, "DAMON was in use");
	result = configure(bench, err) || (kdamond.pid = kdamond_start(err)) < 0 ||
		 measure(bench, &kdamond, state, err);
	return kdamond_remove(KDAMONDS, NULL, result ? &later : err) || result ? -1 : 0;
}
