/* SPDX-License-Identifier: MIT */
/* The files that flags such as --junit name. */
#ifndef CLI_OUTPUT_FILES_H
#define CLI_OUTPUT_FILES_H

#include "cli/arguments.h"
#include "result/outcome.h"

/* Both take over @text. */
int output_write(const char *path, char *text, struct error *err);
int output_write_in(const char *folder, const char *name, char *text, struct error *err);

/* Writes the files of --junit and --markdown, if given. @markdown may be NULL, for the usual. */
int outputs_write(const struct arguments *arguments, const struct outcome *outcome,
		  const char *markdown, struct error *err);
/* The same, for a command that has stopped with nothing to report but @verdict. */
int outputs_write_verdict(const struct arguments *arguments, const struct verdict *verdict,
			  struct error *err);

/*
 * Runs @command. However that ends, even by SIGKILL, those two files hold no earlier command's
 * verdict afterwards.
 */
int outputs_run_command(const struct command *command, struct arguments *arguments,
			struct error *err);

#endif
