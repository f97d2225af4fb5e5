/* SPDX-License-Identifier: MIT */
#ifndef ANALYSIS_LIKENESS_H
#define ANALYSIS_LIKENESS_H

#include "analysis/samples.h"

/* Warns if two labels differ in more than one thing, or if the runs of one are not alike. */
void likeness_check(struct samples *samples, const char *base);

#endif
