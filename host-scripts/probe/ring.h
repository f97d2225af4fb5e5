/* SPDX-License-Identifier: MIT */
/* The records of tracepoints, through one perf buffer for each CPU. */
#ifndef PROBE_RING_H
#define PROBE_RING_H

#include "probe/tracepoint.h"

/* For tracepoint_open(). */
extern const struct perf_event_attr ring_attributes;

/* All zeroes is none. */
struct rings {
	struct perf_event_mmap_page **maps; /* NULL for a CPU that is offline */
	size_t cpus, size;
};

struct ring_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t time;
	uint32_t size;
	unsigned char fields[28]; /* the first of those in the tracepoint's format */
};

/* @size is a power of two. The records of @second, unless NULL, go to the same buffers. */
int rings_map(struct rings *rings, size_t size, const struct tracepoint *first,
	      const struct tracepoint *second, struct error *err);
/* Returns false if the CPU has no more. Records that did not fit are gone. */
bool rings_next(const struct rings *rings, size_t cpu, struct ring_record *record);
void rings_unmap(struct rings *rings);

#endif
