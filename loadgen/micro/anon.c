// SPDX-License-Identifier: MIT
/* anon-wx-rand-mt: all threads store at random in one mapping, and so race to fault it in. */
#include <inttypes.h>
#include <sys/mman.h>

#include "common/file.h"
#include "loadgen/micro/team.h"
#include "loadgen/micro/work.h"

#define BATCH 16384
#define CHECKED_STORES 1024

struct anon {
	struct work *work;
	volatile uint64_t *words;
	uint64_t count, rounds;
	uint64_t stores, faults, least_faults, ns;
	struct lap *laps, *sums; /* for each thread; the latter's end is all its time */
};

static uint64_t seed_of(const struct anon *anon, size_t thread)
{
	uint64_t seed = anon->rounds << 32 | thread;

	return random_below(&seed, UINT64_MAX);
}

/* A word's value depends only on its place, so it does not matter who stores last. */
static uint64_t store(void *context, size_t thread)
{
	const struct anon *anon = context;
	uint64_t seed = seed_of(anon, thread), count = anon->count, done = 0;
	volatile uint64_t *words = anon->words;

	do {
		for (uint64_t end = MIN(done + BATCH, count); done < end; done++) {
			uint64_t index = random_below(&seed, count);

			words[index] = ~index;
		}
	} while (done < count && work_continues(anon->work));
	return done;
}

static int check(const struct anon *anon, struct error *err)
{
	uint64_t seed = seed_of(anon, 0);

	for (uint64_t i = 0; i < MIN(anon->laps[0].ops, CHECKED_STORES); i++) {
		uint64_t index = random_below(&seed, anon->count);

		if (anon->words[index] != ~index)
			return error_set(err, STATUS_FAIL,
					 "memory is corrupt: word %" PRIu64 " holds 0x%" PRIx64
					 ", not 0x%" PRIx64,
					 index, anon->words[index], ~index);
	}
	return 0;
}

static uint64_t largest_page(void)
{
	uint64_t size = getpagesize();

	file_read_number(AT_FDCWD, "/sys/kernel/mm/transparent_hugepage/hpage_pmd_size", &size);
	return size;
}

static int run_round(struct anon *anon, uint64_t size, struct error *err)
{
	size_t threads = anon->work->options->threads;
	uint64_t faults = faults_so_far();
	struct lap total;
	int result;

	anon->count = size / sizeof(uint64_t);
	anon->words = work_map(size, err);
	if (!anon->words || team_run(threads, store, anon, anon->laps, err))
		return -1;
	anon->faults += faults_so_far() - faults;
	total = team_total(anon->laps, threads);
	anon->stores += total.ops;
	anon->ns += total.end - total.start;
	anon->least_faults += MAX(MIN(size / largest_page(), total.ops) / 2, 1);
	for (size_t i = 0; i < threads; i++) {
		anon->sums[i].ops += anon->laps[i].ops;
		anon->sums[i].end += anon->laps[i].end - anon->laps[i].start;
	}
	result = check(anon, err);
	munmap((void *)anon->words, size);
	anon->rounds++;
	return result;
}

static void report(const struct anon *anon)
{
	struct work *work = anon->work;
	double rate = 0;

	for (size_t i = 0; i < work->options->threads; i++)
		rate += (double)anon->sums[i].ops / ns_to_sec(MAX(anon->sums[i].end, 1));
	work_metric(work, "throughput", rate * sizeof(uint64_t) / KIB, "KiB/s", "higher");
	work_metric(work, "seconds", ns_to_sec(anon->ns), "s", "neither");
	work_count(work, "ops", anon->stores, "stores");
	work_count(work, "faults", anon->faults, "faults");
	work_count(work, "rounds", anon->rounds, "rounds");
	work_evidence(work, (struct evidence){ "faults", anon->faults, ">=", anon->least_faults,
					       "faults" });
}

int anon_run(struct work *work, struct error *err)
{
	const struct micro_options *options = work->options;
	auto_free struct lap *laps = xcalloc(2 * options->threads, sizeof(*laps));
	struct anon anon = { work, .laps = laps, .sums = laps + options->threads };
	uint64_t left = options->size;

	work_begin(work);
	do {
		uint64_t unit = MIN(left, options->unit);

		if (run_round(&anon, MAX(unit / options->threads, sizeof(uint64_t)), err))
			return -1;
		left -= unit;
		work->progress->done = 1 - (double)left / (double)options->size;
	} while (left && work_continues(work));
	report(&anon);
	return 0;
}
