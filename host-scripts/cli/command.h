/* SPDX-License-Identifier: MIT */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "vm/image.h"

enum option_bit {
	OPTION_LAB = 1 << 0,
	OPTION_NATIVE = 1 << 1,
	OPTION_ARCH = 1 << 2,
	OPTION_KERNEL = 1 << 3,
	OPTION_SET = 1 << 4,
	OPTION_LABEL = 1 << 5,
	OPTION_OUTPUT = 1 << 6,
	OPTION_DRY_RUN = 1 << 7,
	OPTION_HELP = 1 << 8,
	OPTION_FIT = 1 << 9,
	OPTION_DURATION = 1 << 10,
	OPTION_IMAGE = 1 << 11,
	OPTION_EXPORT = 1 << 12,
	OPTION_ONLY = 1 << 13,
	OPTION_SCENARIO = 1 << 14, /* the one argument that is no flag */
};

#define OPTIONS_WHERE (OPTION_LAB | OPTION_NATIVE | OPTION_ARCH | OPTION_KERNEL)

struct arguments {
	unsigned int given;
	const char *scenario, *arch, *kernel, *label, *output, *duration, *image, *export_to;
	struct strv overrides, only;
};

struct command {
	const char *name, *summary, *example;
	unsigned int options;
	/* Returns the exit code, or -1 with @err. */
	int (*run)(const struct arguments *arguments, struct error *err);
};

extern const struct command run_command, stress_command, list_command, image_command,
	restore_command, doctor_command;

/* arguments.c. @argv starts with the command's name. */
int arguments_parse(struct arguments *arguments, const struct command *command, int argc,
		    char **argv, struct error *err);
void arguments_print_help(const struct command *command);

/* input.c: what the arguments name, checked as far as it can be before anything starts. */
struct input {
	struct scenario scenario;
	struct bundle bundle;
	struct image_order order; /* points into the above, so this must not move */
	bool native;
};

/* A command's own scenario, which --fit and --duration leave alone. */
struct built_in {
	const char *name, *text;
};

/* @built_in may be NULL. Free @input after a failure too. */
int input_load(struct input *input, const struct arguments *arguments,
	       const struct built_in *built_in, struct error *err);
void input_free(struct input *input);
int input_load_scenario(struct scenario *scenario, const char *name, const struct strv *overrides,
			struct error *err);
/* Adds the names of the built-in scenarios, sorted. */
int input_list_scenarios(struct strv *names, struct error *err);

#endif
