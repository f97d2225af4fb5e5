/* SPDX-License-Identifier: MIT */
/* Counting the hits of a kernel function or a tracepoint that the user names. */
#ifndef HOST_PROBES_NAMED_H
#define HOST_PROBES_NAMED_H

#include "host/journal.h"
#include "host/probes/tracepoint.h"

/*
 * @name is SYSTEM:EVENT, a function, or else an event of any system. @number is unique in the run.
 * Fails with STATUS_INVALID if the kernel has no such thing.
 */
int named_probe_open(struct tracepoint *tracepoint, const char *name, size_t number,
		     struct journal *journal, struct error *err);

#endif
