/* SPDX-License-Identifier: MIT */
/* What the methods of os share. Inside os, a function returns 0, or -1 with errno. */
#ifndef MICRO_OS_OS_H
#define MICRO_OS_OS_H

#include "loadgen/micro/os/columns.h"
#include "loadgen/micro/work.h"

#define OS_CHUNK (64 * KIB)

struct os {
	struct work *work;
	int file;     /* of --size, and cached; -1 until a column needs it */
	char *buffer; /* of OS_CHUNK */
};

/* One column's measurement. */
struct timing {
	struct os *os;
	unsigned int how;
	uint64_t size;
	double ns;	/* the measurement: the time of one operation */
	uint64_t bytes; /* that one operation moves, for a bandwidth */
};

typedef int os_method(struct timing *timing);

os_method os_null_call, os_null_io, os_stat, os_open, os_fork; /* os-process.c */
os_method os_sig_install, os_sig_handle, os_prot_fault;	       /* os-signal.c */
os_method os_context;					       /* os-context.c */
os_method os_select, os_round_trip, os_connect, os_stream;     /* os-ipc.c */
os_method os_rpc;					       /* os-rpc.c */
os_method os_create, os_delete, os_mmap, os_page_fault, os_reread, os_reread_mapped; /* os-file.c */
os_method os_sweep, os_chase; /* os-memory.c */

/* Reads every word, in a way that no compiler may drop. */
void os_read_words(const void *memory, uint64_t size);

/* os-timing.c */

/* Does something @count times. */
typedef int os_loop(void *context, uint64_t count);

/* The time is the weighted sum of the terms', so that one can take off another's overhead. */
struct timed {
	void *context;
	struct {
		os_loop *loop;
		double weight;
	} terms[3];
	os_loop *before, *after; /* round the first term, untimed; may be NULL */
	bool once;		 /* the count must be 1 */
};

/* Finds a count that takes long enough to time, and sets timing.ns to the median of the tries. */
int os_time(struct timing *timing, const struct timed *timed);

static inline int os_time_loop(struct timing *timing, os_loop *loop, void *context)
{
	return os_time(timing, &(struct timed){ context, { { loop, 1 } } });
}

#endif
