/* SPDX-License-Identifier: MIT */
/* Journalled changes to the settings of MGLRU and THP. */
#ifndef HOST_SETTINGS_H
#define HOST_SETTINGS_H

#include "host/journal.h"
#include "kernelfs/mm-settings.h"

/* Journals the old value first. Fails with STATUS_SKIP. */
int setting_change(struct journal *journal, const char *path, const char *value, struct error *err);
int setting_restore(const char *path, const char *value, struct error *err);

/* These take the scenario's values. Bits that the kernel drops give a line in @warnings. */
int lru_gen_set(struct journal *journal, const char *value, struct strv *warnings,
		struct error *err);
int thp_set(struct journal *journal, const char *value, struct error *err);
/* Journals lru_gen/enabled as it is, for a child process that will change it. */
int lru_gen_guard(struct journal *journal, struct error *err);
/* Only memory that asks for THPs gets them, and its faults wait for compaction if they must. */
int thp_set_on_request(struct journal *journal, struct error *err);
/*
 * Makes folios of @bytes the largest that anonymous memory, or else @shmem, gets when it asks. It
 * passes over the files that the kernel lacks, and those in @set, which is the value of host.set.
 */
int thp_offer_size(struct journal *journal, uint64_t bytes, bool shmem, const char *set,
		   struct error *err);

#endif
