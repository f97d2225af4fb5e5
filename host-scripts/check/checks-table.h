/* SPDX-License-Identifier: MIT */
/* The table of checks, and which of them a run takes. */
#ifndef CHECK_CHECKS_TABLE_H
#define CHECK_CHECKS_TABLE_H

#include "check/check.h"

/* NULL if there is none of that name. */
const struct check *checks_find(const char *name);
/* Adds those that --tier and --only choose, in the order in which they run. */
int checks_choose(const struct run_spec *spec, struct strv *names, struct error *err);
/* Whether any of them needs a Linux guest. */
bool checks_need_linux(const struct run_spec *spec);
/* What --list prints. */
char *checks_describe(void);

#endif
