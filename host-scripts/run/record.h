/* SPDX-License-Identifier: MIT */
/* All that a run puts out: its progress, its folder and its result. */
#ifndef RUN_RECORD_H
#define RUN_RECORD_H

#include "plan/plan.h"
#include "result/result.h"
#include "support/progress.h"
#include "vm/vm.h"

/* Holds pointers into itself, so it must not move. */
struct record {
	struct progress progress;
	struct folder folder;
	struct result result;
	const char *label; /* as the user gave it, or NULL */
	/* Sees the result each time that it is saved. May be NULL. */
	void (*on_save)(void *context, const struct result *result);
	void *context;
};

/* @path is that of -o, or NULL. Creates nothing yet. Call record_free() after a failure too. */
int record_init(struct record *record, const char *path, const char *label, struct error *err);
void record_free(struct record *record);

/* Whether we run inside the lab, for a launcher outside that shows and keeps everything. */
static inline bool record_is_relayed(const struct record *record)
{
	return record->folder.relay_fd >= 0;
}

void record_plan(struct record *record, const struct plan *plan);
/* Takes over @host. Unless the user gave a label, its kernel's release is the label. */
void record_host(struct record *record, json_t *host);
void record_warning(struct record *record, const char *format, ...) PRINTF(2, 3);
/* Keeps the last lines of a machine that has failed. */
void record_console(struct record *record, const struct vm *vm);

/* Creates the folder if need be, and replaces result.json. */
int record_save(struct record *record, bool finished, struct error *err);

#endif
