/* SPDX-License-Identifier: MIT */
/* The forms in which a coverage is reported. */
#ifndef REPORT_LINES_H
#define REPORT_LINES_H

#include "common/text.h"
#include "coverage/sources.h"
#include "result/series-result.h"

/* In the folder of a result. */
#define FILE_LCOV "coverage.info"
#define FILE_MARKED "coverage.txt"
#define FILE_GITHUB "annotations-github.txt"
#define FILE_GITLAB "annotations-gitlab.json"

/* An lcov tracefile, with paths from the top of the source. It leaves out the unknown lines. */
char *lines_lcov(const struct coverage *coverage);
/* Lines that never ran, as GitHub's workflow commands and GitLab's report on code quality. */
char *lines_for_github(const struct coverage *coverage);
char *lines_for_gitlab(const struct coverage *coverage);

/* Names the changed lines that did not run, for a mail. @all is that of every lab. */
void lines_summary(struct text *out, const char *arch, const struct coverage *coverage,
		   const struct coverage *all);
/* How many lines of each file ran, and which of its functions never did. */
char *lines_by_file(const struct coverage *coverage);

/* The series' diff, with a column of marks for each architecture. */
char *lines_marked_diff(const struct series_result *result);
/* Each function of @coverage, with a mark beside each line. */
char *lines_marked_source(const struct coverage *coverage, const struct sources *sources);
/* Adds one of those two as HTML. */
void lines_marked_to_html(struct text *out, const char *marked);

#endif
