/* SPDX-License-Identifier: MIT */
/* The list of accesses that a bare guest replays, and the options that say which list that is. */
#ifndef WORKLOAD_REPLAY_ACCESS_LIST_H
#define WORKLOAD_REPLAY_ACCESS_LIST_H

#include "common/error.h"

#define MAX_ACCESSES 200000000
#define MAX_LIST_PAGES (UINT32_C(1) << 28)

/* An access is the number of a page plus these. With --folio, it is that of a folio. */
#define ACCESS_WRITES (UINT32_C(1) << 30)
#define ACCESS_HOT (UINT32_C(1) << 31)

static inline uint32_t access_page(uint32_t access)
{
	return access & ~(ACCESS_WRITES | ACCESS_HOT);
}

enum pattern {
	PATTERN_UNIFORM,
	PATTERN_HOT,
	PATTERN_ZIPF,
	PATTERN_GAUSSIAN,
	PATTERN_SCAN,
	PATTERN_LOOP,
	PATTERN_MOVING,
	PATTERN_IDLE,
	PATTERN_TRACE,
	PATTERNS
};

#define PATTERN_NAMES "uniform, hot, zipf, gaussian, scan, loop, moving, idle or trace FILE"
/* Its value when it is not given, since it may be 0. */
#define USUAL_WARM_UP UINT64_MAX

/* The plan fills in the sizes that are 0. */
struct list_options {
	enum pattern pattern;
	char trace[4096];
	uint64_t pages, folio, count, rounds, warm_up, seed, move;
	uint64_t loop; /* how many pages or folios that pattern covers */
	double hot_pages, hot_reads, writes, zipf_exponent;
};

/* The first three parts are in this order, and only the last is measured. */
struct list_shape {
	uint64_t fill; /* one write to each page, so this is also the number of those */
	uint64_t warm_up, count;
};

static inline struct list_shape list_shape_of(const struct list_options *options)
{
	return (struct list_shape){ options->pages / options->folio, options->warm_up,
				    options->count };
}

static inline uint64_t list_length(struct list_shape shape)
{
	return shape.fill + shape.warm_up + shape.count;
}

/* PATTERNS if @word names none. */
enum pattern pattern_by_name(const char *word);
/* @args ends with NULL. */
int list_options_parse(struct list_options *options, char *const *args, struct error *err);
/* Writes all three parts. @trace holds the last two for PATTERN_TRACE, and is otherwise unused. */
void list_generate(const struct list_options *options, const uint32_t *trace, uint32_t *accesses);

#endif
