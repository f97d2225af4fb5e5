/* SPDX-License-Identifier: MIT */
/* From gcov's notes and counters to a count for each line of the opened files. */
#ifndef COVERAGE_COUNTS_H
#define COVERAGE_COUNTS_H

#include "coverage/sources.h"

/* Notes which files have counters in @kernel, and which of their lines no #if has left out. */
int counts_prepare(struct sources *sources, const char *kernel, struct error *err);

/*
 * Adds the counters that a run of @kernel has left in @folder. If that is NULL, it only learns
 * which lines have code.
 */
int counts_add_run(struct sources *sources, const struct arch *arch, const char *kernel,
		   const char *folder, struct error *err);

/* Adds one object's, from what "gcov --json-format --branch-probabilities" prints. */
void counts_add_report(struct sources *sources, const json_t *report);

#endif
