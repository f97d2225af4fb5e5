/* SPDX-License-Identifier: MIT */
/* A list of KEY=VALUE from the command line, in which each key stands once. */
#ifndef SCENARIO_OVERRIDES_H
#define SCENARIO_OVERRIDES_H

#include "common/strv.h"

/* Whether two of KEY or KEY=VALUE name the same key. */
bool same_key(const char *a, const char *b);
/* Whether one of two KEY=VALUE would undo the other. In host.set, that takes the same file. */
bool settings_clash(const char *a, const char *b);

/* Puts @setting at the end, in place of any other for its key. */
void overrides_replace(struct strv *overrides, const char *setting);
/*
 * The same, but a key that holds a list gets the old value followed by the new. Returns false if a
 * different value was lost.
 */
bool overrides_add(struct strv *overrides, const char *setting);

#endif
