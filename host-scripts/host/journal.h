/* SPDX-License-Identifier: MIT */
/*
 * Every change to the host is written down before it is made, so that it can be undone even after
 * a SIGKILL. Undoing a change that was never made does no harm.
 */
#ifndef HOST_JOURNAL_H
#define HOST_JOURNAL_H

#include "support/progress.h"

enum change {
	CHANGE_SETTING, /* undone by writing the value to the path */
	CHANGE_SWAP_FILE,
	CHANGE_CGROUP,
	CHANGE_KPROBE,
	CHANGE_KDAMOND,
	CHANGE_FOLDER,
};

struct journal {
	int dir; /* locked, which keeps out a second run */
	json_t *changes;
};

#define JOURNAL_CLOSED ((struct journal){ .dir = -1 })

/* Whether a run is under way, or has left changes. */
bool journal_exists(void);
/* Loads what an earlier run left. After a reboot only its files are left to undo. */
int journal_open(struct journal *journal, struct error *err);
void journal_close(struct journal *journal);

int journal_add(struct journal *journal, enum change change, const char *path, const char *value,
		struct error *err);
/* Undoes all that it can, newest first, and keeps the rest. Names each to @tell, unless NULL. */
int journal_undo(struct journal *journal, struct progress *tell, struct error *err);

#endif
