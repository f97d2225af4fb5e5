/* SPDX-License-Identifier: MIT */
/* All that a run puts out: its progress, its log files and its result. */
#ifndef RESULT_RECORD_H
#define RESULT_RECORD_H

#include "result/checks.h"
#include "support/progress.h"

/* docs/results.md describes them. */
#define FILE_PLAN "plan.txt"
#define FILE_SCENARIO "scenario.ini"
#define FILE_TIMELINE "series.jsonl"
#define FILE_PROGRESS "progress.log"
#define FILE_KERNEL "kernel.log"
#define FILE_KALLSYMS "kallsyms" /* beside a perf.data */
#define FILE_TRACE(phase) "trace-" phase ".txt"
#define FILE_CRASH_TRACE "crash-trace.txt"
#define GCOV_FOLDER "gcov" /* a kernel with counters has its notes in one of the same name */

/* So many bytes fit in one message from the lab. */
#define RECORD_CHUNK 32768

struct record;

/* Where it all goes: into a folder (folder.c), or out of the lab (launch/relay.c). */
struct record_ops {
	/* @file is NAME or SUBFOLDER/NAME. */
	int (*append)(struct record *record, const char *file, const void *bytes, size_t count,
		      struct error *err);
	int (*save)(struct record *record, struct error *err);

	/* Returns the descriptor of a subfolder for another program to write in, or -1. */
	int (*open_subfolder)(struct record *record, const char *name, struct error *err);
	/* May be NULL. It is called once that program has ended. */
	void (*collect_subfolder)(struct record *record, const char *name, int dir);
};

/* It must not move. */
struct record {
	const struct record_ops *ops;
	struct progress progress;
	struct result result;
	enum refused_skips refused_skips;
	bool failed; /* something could not be written, and @failure says what */
	struct error failure;
};

void record_init(struct record *record, const struct record_ops *ops);

/* For open_subfolder(). Creates @name in @parent if need be, and follows no link. */
int subfolder_open(int parent, const char *name, struct error *err);

/* A failure is kept for record_check(), so that the many callers need not handle it. */
void record_append_bytes(struct record *record, const char *file, const void *bytes, size_t count);
void record_append(struct record *record, const char *file, const char *text);
int record_check(const struct record *record, struct error *err);

/* Stores the result as it is now. */
int record_save(struct record *record, struct error *err);

/* Shows it, and keeps it in the result. */
void record_warning(struct record *record, const char *format, ...) PRINTF(2, 3);

#endif
