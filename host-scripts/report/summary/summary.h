/* SPDX-License-Identifier: MIT */
/* The text that a run prints about its result, in new strings. */
#ifndef REPORT_SUMMARY_SUMMARY_H
#define REPORT_SUMMARY_SUMMARY_H

#include "result/outcome.h"
#include "result/result.h"

/* The metrics, the evidence, the last console lines, and the verdict with its reasons. */
char *summary_text(const struct result *result);
/* The same without the tables of os, which the cells of a matrix share. */
char *summary_of_cell(const struct result *result);
/* For checks: the host, what aging cost and how the guest fared, and from the console lines on. */
char *summary_of_checks(const struct result *result);
/* Only the headline, and @reasons. */
char *summary_verdict(const struct outcome *outcome, const struct strv *reasons);
char *summary_verdict_of_run(const struct result *result);

/* As result_outcome(), with the summary as its details. */
void summary_outcome(struct outcome *outcome, const struct result *result);

#endif
