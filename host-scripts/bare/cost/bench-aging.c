// SPDX-License-Identifier: MIT
/* Measures a pass of each driver that ages without evicting, over pages in each state. */
#include "bare/cost/bench.h"
#include "bare/dirty.h"
#include "common/file.h"
#include "driver/page-idle.h"
#include "kernelfs/generations.h"

/* One pass, whose CPU time goes to @ns. @fd is from the driver's open(). */
typedef int pass_fn(struct bench *bench, int fd, uint64_t *ns, struct error *err);

static int lru_gen_pass(struct bench *bench, int debugfs, uint64_t *ns, struct error *err)
{
	struct stopwatch watch = {};

	while (!watch.elapsed)
		if (lru_gen_driver.pass(debugfs, NULL, &bench->target, &watch))
			return error_sys(err, "the kernel refuses a pass of lru_gen");
	*ns = ticks_subtract(&bench->ticks, &watch);
	return 0;
}

static int compare_frames(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Writes each word of the bitmap that has any of the sorted @frames, with the bits in @mask. */
static int mark_idle(struct bench *bench, int bitmap, const uint64_t *frames, uint64_t mask,
		     uint64_t *ns)
{
	size_t count = bench->options.pages;
	struct stopwatch watch;

	stopwatch_start(&watch);
	for (size_t i = 0; i < count;) {
		uint64_t word = frames[i] / 64, bits = 0;

		for (; i < count && frames[i] / 64 == word; i++)
			bits |= UINT64_C(1) << frames[i] % 64 & mask;
		if (pwrite(bitmap, &bits, sizeof(bits), (off_t)(word * sizeof(bits))) < 0)
			return -1;
	}
	stopwatch_stop(&watch);
	*ns = ticks_subtract(&bench->ticks, &watch);
	return 0;
}

/*
 * The number of writes depends on how the frames are scattered, which differs from boot to boot. So
 * the cost of the same writes with no bit set is taken off.
 */
static int page_idle_pass(struct bench *bench, int bitmap, uint64_t *ns, struct error *err)
{
	auto_free uint64_t *frames = xcalloc(bench->options.pages, sizeof(*frames));
	uint64_t least = UINT64_MAX, empty;

	if (bench_find_frames(bench, frames, err) < 0)
		return -1;
	qsort(frames, bench->options.pages, sizeof(*frames), compare_frames);
	for (int i = 0; i < 3; i++) {
		if (mark_idle(bench, bitmap, frames, 0, &empty))
			return error_sys(err, "the kernel refuses a pass of page_idle");
		least = MIN(least, empty);
	}
	if (mark_idle(bench, bitmap, frames, UINT64_MAX, ns))
		return error_sys(err, "the kernel refuses a pass of page_idle");
	*ns -= MIN(least, *ns);
	return 0;
}

/* The first @settling passes do not count. */
static int measure_passes(struct bench *bench, const struct aging_driver *driver, pass_fn *pass,
			  size_t settling, enum page_state state, struct error *err)
{
	auto_close int fd = driver->open();
	uint64_t ns;

	if (driver->check(bench->target.cgroup, err))
		return -1;
	for (size_t i = 0; i < settling + 2 * bench->options.rounds; i++) {
		if (state == PAGES_YOUNG &&
		    (vm_flush(bench->vm, err) || bench_read_pages(bench, NULL, err)))
			return -1;
		if (bench_step(bench, err) || pass(bench, fd, &ns, err))
			return -1;
		if (i >= settling)
			bench_note(bench, driver->name, page_state_names[state], ns,
				   bench->options.pages);
	}
	return 0;
}

/* Once all generations are in use, each pass also folds the oldest into the next. */
static int bench_lru_gen(struct bench *bench, enum page_state state, struct error *err)
{
	return measure_passes(bench, &lru_gen_driver, lru_gen_pass,
			      state == PAGES_YOUNG ? 1 : MAX_GENERATIONS, state, err);
}

static int bench_page_idle(struct bench *bench, enum page_state state, struct error *err)
{
	return measure_passes(bench, &page_idle_driver, page_idle_pass, 1, state, err);
}

static const struct {
	const char *name;
	int (*measure)(struct bench *bench, enum page_state state, struct error *err);
} drivers[] = { { "lru_gen", bench_lru_gen },
		{ "page_idle", bench_page_idle },
		{ "damon", bench_damon } };

/* The states follow from each other: the guest's first read maps a page, and a pass ages it. */
int bench_aging(struct bench *bench, struct error *err)
{
	struct error no_pages;
	bool has_pages = !bench_new_pages(bench, &no_pages);

	for (enum page_state state = 0; state < PAGE_STATES; state++) {
		for (size_t i = 0; i < ARRAY_SIZE(drivers); i++) {
			if (!has_pages)
				*err = no_pages;
			else if (!drivers[i].measure(bench, state, err))
				continue;
			if (err->status != STATUS_SKIP)
				return -1;
			bench_lacks(bench, drivers[i].name, page_state_names[state], err->text);
		}
	}
	return 0;
}
