/* SPDX-License-Identifier: MIT */
/* What ab and report share with compare. */
#ifndef CLI_CMD_COMPARE_H
#define CLI_CMD_COMPARE_H

#include "analysis/comparison.h"
#include "cli/arguments.h"

/* Leaves @percent alone if @given is NULL. */
int parse_percent(const char *flag, const char *given, double most, double *percent,
		  struct error *err);
/* Gives --fail-if-worse, or a negative number. */
int compare_parse_gate(const struct arguments *arguments, double *percent, struct error *err);
/* For counted runs: they go on until a @gate can be judged, unless --runs says how many. */
struct more_rounds compare_more_rounds(const struct arguments *arguments, double gate);

/* Like comparison_load(), with --metric and --all added to @options. */
int compare_load(struct comparison *comparison, const struct arguments *arguments,
		 const struct strv *inputs, struct comparison_options options, struct error *err);

/* Compares, prints, and writes the files that @arguments name. Returns the exit code, or -1. */
int compare_inputs(const struct arguments *arguments, const struct strv *inputs,
		   const struct comparison_options *options, struct error *err);

#endif
