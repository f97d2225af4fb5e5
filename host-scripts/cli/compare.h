/* SPDX-License-Identifier: MIT */
/* What ab shares with compare. */
#ifndef CLI_COMPARE_H
#define CLI_COMPARE_H

#include "cli/command.h"

/* The change, in percent, that is worth finding if the user names none. */
#define USUAL_INTEREST 5

/* Gives --fail-if-worse, or a negative number. */
int compare_parse_gate(const struct arguments *arguments, double *percent, struct error *err);
/*
 * Compares, prints, and writes the files that @arguments name. With @own_runs, @base may have no
 * run that counts, and a run that failed fails it. Returns the exit code, or -1.
 */
int compare_inputs(const struct arguments *arguments, const struct strv *inputs, const char *base,
		   bool own_runs, struct error *err);

#endif
