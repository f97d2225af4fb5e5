/* SPDX-License-Identifier: MIT */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "vm/image.h"

#define DEFAULT_SCENARIO "smoke"
#define VERSION_LINE "kvmpress " KVMPRESS_VERSION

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
	OPTION_VARY = 1 << 14,
	OPTION_SWEEP = 1 << 15,
	OPTION_RUNS = 1 << 16,
	OPTION_PRINT_JOBS = 1 << 17,
	OPTION_BASE = 1 << 18,
	OPTION_JSON = 1 << 19,
	OPTION_FAIL_IF_WORSE = 1 << 20,
	OPTION_JUNIT = 1 << 21,
	OPTION_MARKDOWN = 1 << 22,
	OPTION_BISECT = 1 << 23,
	OPTION_MAIL = 1 << 24,
	OPTION_HTML = 1 << 25,
	OPTION_CSV = 1 << 26,
	OPTION_BENCHMARK_JSON = 1 << 27,
	OPTION_BETTER = 1 << 28,
	/* The arguments that are no flags: at most one, or any number. */
	OPTION_SCENARIO = 1 << 29,
	OPTION_INPUTS = 1 << 30,
	OPTION_VERSION = 1U << 31,
};

#define OPTIONS_OF_ALL (OPTION_HELP | OPTION_VERSION)
#define OPTIONS_WHERE (OPTION_LAB | OPTION_NATIVE | OPTION_ARCH | OPTION_KERNEL)
#define OPTIONS_FOR_CI (OPTION_JUNIT | OPTION_MARKDOWN | OPTION_BISECT)

struct arguments {
	unsigned int given;
	const char *scenario, *arch, *output, *duration, *image, *export_to;
	const char *runs, *base, *fail_if_worse, *junit, *markdown, *html, *better;
	struct strv overrides, only, inputs, varied;
	struct strv kernels, labels,
		sweeps; /* at most one of each, unless the command repeats them */
};

struct command {
	const char *name, *summary, *example;
	unsigned int options;
	unsigned int
		repeats; /* those of them that it takes more than once, besides --set and --only */
	/* Returns the exit code, or -1 with @err. */
	int (*run)(const struct arguments *arguments, struct error *err);
};

extern const struct command run_command, stress_command, ab_command, compare_command,
	report_command, list_command, image_command, restore_command, doctor_command;

/* arguments.c. @argv starts with the command's name. */
int arguments_parse(struct arguments *arguments, const struct command *command, int argc,
		    char **argv, struct error *err);
void arguments_free(struct arguments *arguments);
void arguments_print_help(const struct command *command);

/* command.c. Parses, runs, and prints any error. Returns the exit code. */
int command_execute(const struct command *command, int argc, char **argv);
/* The same ending for what is no command. @code may be -1. */
int command_conclude(int code, struct error *err);

/* output.c: the files that flags name. */

/* Whether each can be written, before the hours that a run may take. */
int outputs_check(const struct arguments *arguments, struct error *err);
/* Takes over @text. */
int output_write(const char *path, char *text, struct error *err);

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

/* files.c */
int input_check_files(const struct scenario *scenario, struct error *err);
int input_check_programs(const struct input *input, struct error *err);

/* scenario.c. Only the scenario, with its overrides. */
int input_read_scenario(struct scenario *scenario, const struct arguments *arguments,
			const struct built_in *built_in, struct error *err);
/* Adds the names of the built-in scenarios, sorted. */
int input_list_scenarios(struct strv *names, struct error *err);

#endif
