/* SPDX-License-Identifier: MIT */
/*
 * Every change to the host is written down before it is made, so that it can be undone even after
 * a SIGKILL. Undoing a change that was never made does no harm. undo.c knows how to undo each kind.
 */
#ifndef HOST_JOURNAL_H
#define HOST_JOURNAL_H

#include "common/schema.h"

/* Holds the journal, and the swap file unless the scenario names a folder. */
#define STATE_FOLDER "/var/lib/kvmpress"
/* Whoever could open the folder could take its lock. Others may only see that a journal exists. */
#define STATE_MODE 0711

enum change_kind {
	CHANGE_SETTING, /* undone by writing the value to the path */
	CHANGE_CGROUP,
	CHANGE_KPROBE,
	CHANGE_KDAMOND,
	CHANGE_FTRACE,
	CHANGE_SERVICE, /* one that we have stopped */
	CHANGE_ZRAM,
	/* Only these two outlive a reboot. */
	CHANGE_SWAP_FILE,
	CHANGE_FOLDER,
};

struct change {
	enum change_kind kind;
	char *path, *value;
};

struct journal {
	int dir; /* locked, which keeps out a second run */
	uint64_t format;
	char *boot_id;
	LIST_OF(struct change) changes;
};

#define JOURNAL_CLOSED ((struct journal){ .dir = -1 })

/* Whether a run is under way, or has left changes. */
bool journal_exists(void);

/* Loads what an earlier run left. After a reboot only its files are left to undo. */
int journal_open(struct journal *journal, struct error *err);
void journal_close(struct journal *journal);
/* Leaves the changes in place for good, and lets another kvmpress in. Only for the lab. */
int journal_abandon(struct journal *journal, struct error *err);

int journal_add(struct journal *journal, enum change_kind kind, const char *path, const char *value,
		struct error *err);

/* Drops a change that has been undone. The file has it until journal_save(). */
void journal_forget(struct journal *journal, size_t index);
int journal_save(const struct journal *journal, struct error *err);

#endif
