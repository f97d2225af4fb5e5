// SPDX-License-Identifier: MIT
/* Times an operation repeatedly, and takes the median. */
#include "loadgen/micro/os/os.h"

#define TRY_NS (20 * NS_PER_MS)

static int time_term(const struct timed *timed, size_t term, uint64_t count, double *ns)
{
	uint64_t start;

	if (!term && timed->before && timed->before(timed->context, count))
		return -1;
	start = clock_ns();
	if (timed->terms[term].loop(timed->context, count))
		return -1;
	*ns = (double)(clock_ns() - start);
	return !term && timed->after ? timed->after(timed->context, count) : 0;
}

/* This also warms the caches. One slow pass may be a first touch or a stall, so two must be. */
static int calibrate(const struct work *work, const struct timed *timed, uint64_t *count)
{
	double ns;

	*count = 1;
	for (int slow = 0; slow < 2 && work_continues(work);) {
		if (time_term(timed, 0, *count, &ns))
			return -1;
		slow = timed->once || ns >= 0.75 * TRY_NS ? slow + 1 : 0;
		if (!slow)
			*count = (uint64_t)((double)*count * MIN(TRY_NS / (ns + 1), 16.0)) + 1;
	}
	return 0;
}

static int ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

int os_time(struct timing *timing, const struct timed *timed)
{
	const struct work *work = timing->os->work;
	size_t tries = work->options->tries;
	double sums[OS_MOST_TRIES] = {}, ns;
	uint64_t count;

	if (calibrate(work, timed, &count))
		return -1;
	for (size_t i = 0; i < tries; i++) {
		errno = EINTR;
		if (!work_continues(work))
			return -1;
		for (size_t term = 0; term < ARRAY_SIZE(timed->terms) && timed->terms[term].loop;
		     term++) {
			if (time_term(timed, term, count, &ns))
				return -1;
			sums[i] += timed->terms[term].weight * ns / (double)count;
		}
	}
	qsort(sums, tries, sizeof(*sums), ascending);
	timing->ns = (sums[(tries - 1) / 2] + sums[tries / 2]) / 2;
	return 0;
}
