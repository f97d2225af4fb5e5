/* SPDX-License-Identifier: MIT */
/* The forms in which a comparison is reported, in new strings. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "report/cover.h"

/* For a terminal: one screen, or with options.all every metric. */
char *report_text(const struct comparison *comparison);
char *report_json(const struct comparison *comparison, const struct verdict *verdict);
/* In lines of at most 72 columns, but for those of a scenario file. */
char *report_mail(const struct comparison *comparison);
char *report_html(const struct comparison *comparison);
char *report_html_of_series(const struct series_pages *series);
/* The samples, as compare reads them. */
char *report_csv(const struct comparison *comparison);
/* For github-action-benchmark. @better keeps one direction, unless NULL. */
char *report_benchmark(const struct comparison *comparison, const char *better);

#endif
