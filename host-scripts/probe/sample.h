/* SPDX-License-Identifier: MIT */
/* What the host kernel did, as counters that were read at one moment. */
#ifndef PROBE_SAMPLE_H
#define PROBE_SAMPLE_H

#include <stdint.h>

#include "result/result.h"

#define MAX_READINGS 128

struct reading {
	char name[128];
	const char *unit;
	bool level;	     /* it rises and falls, so its difference means nothing */
	const char *missing; /* why it could not be read, or NULL */
	uint64_t value;
};

/* Every sample of a run has the same readings in the same order. */
struct sample {
	struct reading readings[MAX_READINGS];
	size_t count;
	uint64_t time;
};

/* Adds the reading PREFIX.NAME, which counts as @missing until that is cleared. */
struct reading *sample_add(struct sample *sample, const char *prefix, const char *name,
			   const char *unit, const char *missing);

struct counter {
	const char *name, *unit;
	bool level;
};

/* Adds each of @counters, up to one with no name, from a file of "NAME VALUE" lines. */
void sample_add_keyed(struct sample *sample, const char *prefix, int dir, const char *path,
		      const struct counter *counters);

/* Turns the counters in @later into their rise since @earlier. */
void sample_subtract(struct sample *later, const struct sample *earlier);
/* Adds each reading of @part to the one of its name in @sum, which gains any that it lacks. */
void sample_add_up(struct sample *sum, const struct sample *part);

/* Fails with STATUS_INVALID, and leaves @value alone, if the reading is missing. */
int sample_get(const struct sample *sample, const char *name, uint64_t *value, struct error *err);
/* A guest's own swap-ins, or a lower bound. Returns the counter used, or NULL if there is none. */
const char *sample_swap_ins(const struct sample *sample, uint64_t *pages);

/* Adds each reading to @result as a metric of @phase, or else why it is missing. */
void sample_record(const struct sample *sample, struct result *result, const char *phase);

#endif
