/* SPDX-License-Identifier: MIT */
/* The lists, sections, table and escaping that several forms of a report share. */
#ifndef REPORT_WORDS_H
#define REPORT_WORDS_H

#include "report/show.h"
#include "report/table/view.h"
#include "result/outcome.h"

/* Adds a sentence for each label that is judged against the base. */
void words_findings(const struct comparison *comparison, struct strv *lines);
/* Adds what a reader of the figures must know: how they were chosen, and whether the runs do. */
void words_remarks(const struct comparison *comparison, struct strv *lines);
/* Adds that emulated times are hidden, and that nothing is judged, where that is so. */
void words_omissions(const struct comparison *comparison, struct strv *lines);
/* Adds the reasons of the comparison's @verdict; in a short form, only the first few. */
void words_reasons(const struct comparison *comparison, const struct verdict *verdict,
		   struct strv *lines);
/* "Before: LABEL (2 runs)" and the like; with a single label, only its name. */
void words_sides(const struct view *view, struct strv *lines);
/* The same as a paragraph of plain text. */
void words_add_sides(struct text *out, const struct view *view);
/* Adds a line for each run that was left out, and for each warning. */
void words_caveats(const struct comparison *comparison, struct strv *lines);
/* The remarks, the caveats and the verdict: the details of what gate_judge() gave. */
char *words_outcome(const struct comparison *comparison, const struct outcome *outcome);
/* Calls @add_row for the titles, and then for each label's values of each metric. */
void words_table(struct text *out, const struct comparison *comparison, bool only_headlines,
		 void (*add_row)(struct text *out, const char *const *cells, bool titles));

/*
 * Adds the lines of the section with this title. Facts come from each label's first run, and those
 * that differ between labels come once for each.
 *
 * Subject             the scenario and the kernels
 * Findings            the remarks; for few headlines, a sentence on each that is judged
 * Hardware, Software  facts, such as "CPU: POWER9"
 * Notes               the limits of the result, and the caveats
 * TAGS                facts, as the published report on vm-scalability names them
 */
void setup_section(const struct comparison *comparison, const char *section, struct strv *lines);
/* The lines of one label in that report's block KERNELS. */
void setup_kernel(const struct label *label, struct strv *lines);

/* Adds @before, then @text escaped for HTML and XML alike, then @after. */
void add_markup(struct text *out, const char *before, const char *text, const char *after);

#endif
