/* SPDX-License-Identifier: MIT */
/* ftrace's buffers: one of our own, which is an instance, and the global one. */
#ifndef HOST_FTRACE_H
#define HOST_FTRACE_H

#include "host/journal.h"

/* Each name is a function to be graphed, or else a tracepoint or a group of them. */
struct ftrace_order {
	struct strv functions, events;
};

/* Sorts @names into @order, and sets the filter of the function graph. */
int ftrace_choose(struct ftrace_order *order, const struct strv *names, struct journal *journal,
		  struct error *err);
/* Returns the folder of a new instance that has those set up and is not yet tracing, or -1. */
int ftrace_open_instance(const struct ftrace_order *order, struct journal *journal,
			 struct error *err);
/* Has the global buffer trace the same, and has a crash print it. This is not undone. */
int ftrace_dump_on_crash(const struct ftrace_order *order, struct error *err);
/* The events that have been overwritten in the buffer at @instance. */
uint64_t ftrace_count_lost(int instance);

/* For the journal. */
int ftrace_remove(const char *path, const char *unused, struct error *err);

#endif
