/* SPDX-License-Identifier: MIT */
/* Random choices among a guest's pages. */
#ifndef CHECK_EXACT_PATTERN_H
#define CHECK_EXACT_PATTERN_H

#include "check/exact/exact.h"

/* Chooses runs of 1 to @longest pages, and leaves out runs like them in between. */
bool *pattern_of_runs(struct exact *exact, size_t longest);
void pattern_complement(const struct exact *exact, bool *pattern);
/* Moves *@first on to the next run of chosen pages, and returns its length, or 0 at the end. */
size_t pattern_next_run(const struct exact *exact, const bool *pattern, size_t *first);
/* A random number below @period for each page. */
unsigned int *pattern_of_phases(struct exact *exact, unsigned int period);

#endif
