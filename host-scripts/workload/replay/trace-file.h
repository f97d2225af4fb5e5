/* SPDX-License-Identifier: MIT */
/* A user's trace: one page or key on each line, or CSV. docs/reclaim.md gives the format. */
#ifndef WORKLOAD_REPLAY_TRACE_FILE_H
#define WORKLOAD_REPLAY_TRACE_FILE_H

#include "common/units.h"
#include "workload/replay/access-list.h"

#define MAX_TRACE_SIZE (256 * MIB)
#define MAX_TRACE_PAGES (UINT64_C(1) << 22)

/* Its pages are numbered from 0 without gaps: numbers by their value, and keys by first use. */
struct trace {
	uint32_t *accesses;
	uint64_t count, pages;
	uint64_t bytes; /* of its text */
};

/*
 * Fails with STATUS_USAGE, and names the line, if it is malformed or has more than @most_pages.
 * Free trace->accesses after a failure too.
 */
int trace_parse(struct trace *trace, const char *name, const char *text, uint64_t most_pages,
		struct error *err);
int trace_load(struct trace *trace, const char *path, uint64_t most_pages, struct error *err);

#endif
