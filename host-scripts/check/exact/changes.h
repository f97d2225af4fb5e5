/* SPDX-License-Identifier: MIT */
/* The settings of the host that an exact check changes as it goes. The launcher journals each. */
#ifndef CHECK_EXACT_CHANGES_H
#define CHECK_EXACT_CHANGES_H

#include "check/exact/exact.h"

/* Fails with STATUS_SKIP. */
int exact_set(struct exact *exact, const char *path, const char *value, struct error *err);
/* These put one or all back as they were. If that fails, the launcher tries again and says so. */
void exact_unset(struct exact *exact, const char *path);
void exact_unset_all(struct exact *exact);

#endif
