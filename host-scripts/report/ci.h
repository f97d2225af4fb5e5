/* SPDX-License-Identifier: MIT */
/* The forms that CI systems show, JUnit's XML and Markdown, in new strings. */
#ifndef REPORT_CI_H
#define REPORT_CI_H

#include "report/cover.h"

char *junit_of_outcome(const struct outcome *outcome);
char *markdown_of_outcome(const struct outcome *outcome);
/* @outcome may be NULL. */
char *markdown_of_series(const struct outcome *outcome, const struct series_pages *series);
/* @outcome is that of gate_judge(), or NULL. */
char *markdown_of_comparison(const struct comparison *comparison, const struct outcome *outcome);

#endif
