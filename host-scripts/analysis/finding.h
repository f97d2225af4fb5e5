/* SPDX-License-Identifier: MIT */
/* A comparison's figures in words, as verdicts and reports both give them. NAN is "-". */
#ifndef ANALYSIS_FINDING_H
#define ANALYSIS_FINDING_H

#include "analysis/comparison.h"
#include "common/units.h"

struct formatted show_number(double value);
/* About three significant digits, in five characters if it is positive: "4.25", "12288", "130k". */
struct formatted show_short(double value);
struct formatted show_count(struct number count);
struct formatted show_percent(double percent);
struct formatted show_p(double p);
/* "+3.10% to +8.90%"; "too few runs" if it would say nothing; or "-". */
struct formatted show_interval(const struct side *side);
/* The judgement, "same", or why there is none. */
const char *show_judgement(const struct row *row, const struct side *side);
/* A new sentence that gives the judgement, the change and its p. */
char *show_finding(const struct comparison *comparison, const struct contrast *contrast);

#endif
