/* SPDX-License-Identifier: MIT */
/* Where the text of a scenario comes from. */
#ifndef SCENARIO_SCENARIO_FILE_H
#define SCENARIO_SCENARIO_FILE_H

#include "common/strv.h"

#define DEFAULT_SCENARIO "smoke"

/* Adds the names of the built-in scenarios, sorted. */
int scenario_list_built_in(struct strv *names, struct error *err);

/* @name is a built-in one's or a path. Gives new strings: its name in messages, and its text. */
int scenario_file_read(const char *name, char **file, char **content, struct error *err);

#endif
