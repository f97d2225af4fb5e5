/* SPDX-License-Identifier: MIT */
/* Undoing the changes that the journal lists. */
#ifndef HOST_UNDO_H
#define HOST_UNDO_H

#include "host/journal.h"
#include "support/progress.h"

#define KDAMONDS "/sys/kernel/mm/damon/admin/kdamonds"

/*
 * Undoes all but the first @keep of them, newest first. Those that cannot be undone stay in the
 * journal. Names each to @tell, unless that is NULL.
 */
int undo_changes(struct journal *journal, size_t keep, struct progress *tell, struct error *err);

/*
 * A running kdamond takes the lock of DAMON's files at times, and they then give EBUSY.
 * If errno says so, this waits a moment, and returns whether to try again. @since is the first try.
 */
bool kdamond_was_busy(uint64_t since);
/* These stop our kdamond, and the second removes it. @folder holds nr_kdamonds. */
int kdamond_stop(const char *folder, struct error *err);
int kdamond_remove(const char *folder, const char *unused, struct error *err);

#endif
