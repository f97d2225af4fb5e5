/* SPDX-License-Identifier: MIT */
/* What the reports share: numbers, with "-" for NAN; findings; and the tables of os. */
#ifndef ANALYSIS_SHOW_H
#define ANALYSIS_SHOW_H

#include "analysis/comparison.h"
#include "common/units.h"

struct formatted show_number(double value);
/* About three significant digits, in five characters if it is positive: "4.25", "12288", "130k". */
struct formatted show_brief(double value);
struct formatted show_count(struct number count);
struct formatted show_percent(double percent);
struct formatted show_p(double p);
/* "+3.10% to +8.90%"; "too few runs" if it would say nothing; or "-". */
struct formatted show_interval(const struct side *side);
/* The judgement, "same", or why there is none. */
const char *show_judgement(const struct row *row, const struct side *side);
/* A new sentence that gives the judgement, the change and its p. */
char *show_finding(const struct comparison *comparison, const struct trial *trial);

#define COUNTED_CAPTION \
	"The figures are instructions, which the emulator counted. They cannot see caches, TLB misses or real contention."
#define EMULATED_CAPTION "Emulated times say nothing about hardware."

/* Adds each line of @text with @prefix in front. */
void show_indented(struct text *out, const char *prefix, const char *text);
/* Adds @prefix, the string and a newline for each of @lines. */
void show_lines(struct text *out, const char *prefix, const struct strv *lines);

/* Each phase that ran the workload os has six tables, with a row for each result or label. */

/* Whether these tables show the metrics that the phase reported. */
bool os_tables_show(const struct phase_result *phase);
/* Whether they show the metric of @result that has this name. */
bool os_tables_show_metric(const struct result *result, const char *name);

void os_tables_of_results(struct text *out, const struct result *const *results, size_t count);
/* The rows hold means. */
void os_tables_of_comparison(struct text *out, const struct comparison *comparison);

#endif
