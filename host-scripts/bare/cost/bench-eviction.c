// SPDX-License-Identifier: MIT
/*
 * Measures reclaim, eviction and the fault that brings a page back, with no disk in any of them.
 *
 * The pages are written to swap once, and are then made read-only, so that their copies there stay
 * good and an eviction only has to drop them. Before each round they are read ahead into the swap
 * cache, where the fault finds them.
 */
#include <sys/mman.h>
#include <sys/sysinfo.h>

#include "bare/cost/bench.h"
#include "driver/driver.h"

#define PATIENCE_SECONDS 40

/* Returns -1 on failure. */
static ssize_t count_cached(const struct bench *bench)
{
	struct error ignored;
	uint64_t count;

	return ram_count_resident(bench->vm->ram, bench->options.pages, &count, &ignored) ?
		       -1 :
		       (ssize_t)count;
}

static int advise(const struct bench *bench, int advice, struct error *err)
{
	if (ram_advise(bench->vm->ram, 0, bench->options.pages, advice))
		return error_sys_as(err, STATUS_SKIP, "the kernel refuses madvise(%d)", advice);
	return 0;
}

static int read_ahead(struct bench *bench, struct error *err)
{
	for (uint64_t start = clock_ns(); seconds_since(start) < PATIENCE_SECONDS; sleep_ms(5)) {
		if (advise(bench, MADV_WILLNEED, err) || bench_step(bench, err))
			return -1;
		if (count_cached(bench) == (ssize_t)bench->options.pages)
			return 0;
	}
	return error_set(err, STATUS_SKIP, "the host does not read the pages ahead from its swap");
}

/* A page that is being written leaves memory only when it is evicted a second time. */
static int write_to_swap(struct bench *bench, struct error *err)
{
	struct sysinfo info;

	if (sysinfo(&info) || (uint64_t)info.freeswap * info.mem_unit < bench_bytes(bench))
		return error_set(err, STATUS_SKIP, "the host has too little free swap");
	if (mprotect(bench_page(bench, 0), bench_bytes(bench), PROT_READ))
		return error_sys(err, "cannot make the guest's pages read-only");
	for (uint64_t start = clock_ns(); seconds_since(start) < PATIENCE_SECONDS; sleep_ms(20)) {
		if (advise(bench, MADV_POPULATE_READ, err) || advise(bench, MADV_PAGEOUT, err) ||
		    bench_step(bench, err))
			return -1;
		if (!count_cached(bench))
			return 0;
	}
	return error_set(err, STATUS_SKIP, "the host keeps no copy of a page in its swap");
}

/* The same reads are then made once more, and what they cost without faults is taken off. */
static int measure_refault(struct bench *bench, struct error *err)
{
	uint64_t faulting = 0, mapped = 0;

	if (read_ahead(bench, err) || bench_read_pages(bench, &faulting, err) ||
	    bench_read_pages(bench, &mapped, err))
		return -1;
	bench_note(bench, "refault", NULL, faulting - MIN(mapped, faulting), bench->options.pages);
	return bench_step(bench, err);
}

static int measure_evict(struct bench *bench, struct error *err)
{
	ssize_t pages = (ssize_t)bench->options.pages, taken;
	struct stopwatch watch;

	if (measure_refault(bench, err))
		return -1;
	stopwatch_start(&watch);
	if (advise(bench, MADV_PAGEOUT, err))
		return -1;
	stopwatch_stop(&watch);
	/* Some kernels pass over the last few, which are not on their LRU list yet. */
	taken = pages - count_cached(bench);
	if (taken > pages - pages / 8 - 1)
		bench_note(bench, "evict", NULL, ticks_subtract(&bench->ticks, &watch), taken);
	return 0;
}

/* One write to memory.reclaim. It never asks for the last pages, which are costly to find. */
static int reclaim(struct bench *bench, size_t pages, enum page_state state, struct error *err)
{
	const struct aging_order order = { .amount = pages * getpagesize() };
	ssize_t taken = count_cached(bench);
	struct stopwatch watch;

	if (reclaim_driver.check(bench->target.cgroup, err) || bench_step(bench, err))
		return -1;
	if (reclaim_driver.pass(-1, &order, &bench->target, &watch))
		return error_sys(err, "memory.reclaim fails");
	taken -= count_cached(bench);
	if (taken > (ssize_t)pages / 2)
		bench_note(bench, "reclaim", page_state_names[state],
			   ticks_subtract(&bench->ticks, &watch), taken);
	return 0;
}

/*
 * MADV_COLD clears the host's own accessed bits, and leaves KVM's. To take half of the pages,
 * reclaim must then age them all, and so the rest are old afterwards.
 */
static int measure_reclaim(struct bench *bench, struct error *err)
{
	size_t pages = bench->options.pages;

	return measure_refault(bench, err) || advise(bench, MADV_COLD, err) ||
	       reclaim(bench, pages / 2, PAGES_YOUNG, err) ||
	       reclaim(bench, pages / 4, PAGES_OLD, err) || advise(bench, MADV_PAGEOUT, err);
}

static int measure_reclaim_unmapped(struct bench *bench, struct error *err)
{
	return read_ahead(bench, err) || advise(bench, MADV_POPULATE_READ, err) ||
	       advise(bench, MADV_COLD, err) ||
	       reclaim(bench, bench->options.pages / 2, PAGES_UNMAPPED, err) ||
	       advise(bench, MADV_PAGEOUT, err);
}

static int repeat(struct bench *bench, int (*measure)(struct bench *bench, struct error *err),
		  size_t rounds, struct error *err)
{
	while (rounds--)
		if (measure(bench, err))
			return -1;
	return 0;
}

static int measure_all(struct bench *bench, struct error *err)
{
	size_t rounds = bench->options.rounds;

	/* Some rounds of reclaim also start a generation, so it gets more of them. */
	return bench_new_pages(bench, err) || write_to_swap(bench, err) ||
	       repeat(bench, measure_evict, rounds, err) ||
	       repeat(bench, measure_reclaim, 2 * rounds, err) ||
	       repeat(bench, measure_reclaim_unmapped, rounds, err);
}

int bench_eviction(struct bench *bench, struct error *err)
{
	const char *why = "the host did not evict the pages as it was asked to";

	if (measure_all(bench, err)) {
		if (err->status != STATUS_SKIP)
			return -1;
		why = err->text;
	}
	bench_lacks(bench, "evict", NULL, why);
	bench_lacks(bench, "refault", NULL, why);
	for (enum page_state state = 0; state < PAGE_STATES; state++)
		bench_lacks(bench, "reclaim", page_state_names[state], why);
	return 0;
}
