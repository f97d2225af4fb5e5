/* SPDX-License-Identifier: MIT */
/* The forms that CI systems show, JUnit's XML and Markdown, in new strings. */
#ifndef ANALYSIS_REPORT_CI_H
#define ANALYSIS_REPORT_CI_H

#include "analysis/comparison.h"

/* Of a run, or of kvmpress stress. */
char *junit_of_result(const struct result *result);
char *markdown_of_result(const struct result *result);
/* @verdict is that of gate_judge(). */
char *junit_of_comparison(const struct comparison *comparison, const struct verdict *verdict);
/* @verdict may be NULL. */
char *markdown_of_comparison(const struct comparison *comparison, const struct verdict *verdict);

#endif
