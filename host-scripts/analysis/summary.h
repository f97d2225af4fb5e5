/* SPDX-License-Identifier: MIT */
/* A result for people. */
#ifndef ANALYSIS_SUMMARY_H
#define ANALYSIS_SUMMARY_H

#include "result/result.h"

/* The figures, the evidence, the last console lines, and the verdict with its reasons. */
char *summary_text(const struct result *result);
/* The same without the tables of os, which the variants share. */
char *summary_of_variant(const struct result *result);

/* Parts of it. The first two may be empty. */
char *summary_host(const struct result *result);
/* What aging cost, and what the guest felt of it. */
char *summary_costs(const struct result *result);
/* From the console lines on. */
char *summary_ending(const struct result *result);
/* Only the verdict and its reasons. */
char *summary_verdict(const struct result *result);

#endif
