/* SPDX-License-Identifier: MIT */
/* The files that flags such as --junit name. */
#ifndef CLI_OUTPUT_FILES_H
#define CLI_OUTPUT_FILES_H

#include "cli/arguments.h"

/* Whether each can be written, before the hours that a run may take. */
int outputs_check(const struct arguments *arguments, struct error *err);
/* Takes over @text. */
int output_write(const char *path, char *text, struct error *err);

/* Writes the files of --junit and --markdown, if asked for. Each text is made only if it is. */
#define outputs_write_for_ci(arguments, junit_text, markdown_text, err)               \
	(((arguments)->junit && output_write((arguments)->junit, junit_text, err)) || \
	 ((arguments)->markdown && output_write((arguments)->markdown, markdown_text, err)))

#endif
