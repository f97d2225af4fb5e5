/* SPDX-License-Identifier: MIT */
/* The user's own settings, from host.set. Each function takes that key's value. */
#ifndef HOST_OWN_SETTINGS_H
#define HOST_OWN_SETTINGS_H

#include "common/json.h"
#include "host/journal.h"

/* Fails with STATUS_SKIP if the kernel lacks a file or rejects a value. */
int own_settings_apply(struct journal *journal, const char *set, struct strv *warnings,
		       struct error *err);
/* What each of the files reads now, by its path. */
json_t *own_settings_read(const char *set);

/* Whether a file that reads @got has taken @value, as with Y for 1, or 16 for 0x10. */
bool setting_means(const char *got, const char *value);

#endif
