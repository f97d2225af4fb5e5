/* SPDX-License-Identifier: MIT */
/* What CI systems show: JUnit's XML, and a summary in Markdown. All return new strings. */
#ifndef ANALYSIS_REPORT_CI_H
#define ANALYSIS_REPORT_CI_H

#include "analysis/comparison.h"
#include "result/result.h"

/* Of a run, or of kvmpress stress. */
char *junit_of_result(const struct result *result);
char *markdown_of_result(const struct result *result);
/* @percent and @verdict are those of gate_judge(). */
char *junit_of_comparison(const struct comparison *comparison, double percent,
			  const struct result *verdict);
/* @verdict may be NULL. */
char *markdown_of_comparison(const struct comparison *comparison, const struct result *verdict);

#endif
