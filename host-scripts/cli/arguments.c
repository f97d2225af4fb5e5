// SPDX-License-Identifier: MIT
#include <getopt.h>
#include <stddef.h>
#include <stdio.h>

#include "cli/command.h"

enum kind {
	SWITCH,
	TEXT,
	LIST
};

#define TEXT(name, field) TEXT, name, offsetof(struct arguments, field)
#define LIST(name, field) LIST, name, offsetof(struct arguments, field)

static const struct flag {
	const char *name;
	enum option_bit bit;
	const char *help;
	enum kind kind;
	const char *argument;
	size_t offset;
	char letter;
} flags[] = {
	{ "lab", OPTION_LAB, "boot a throwaway emulated host; needs no root (the default)" },
	{ "native", OPTION_NATIVE, "use this machine's own kernel; needs root" },
	{ "arch", OPTION_ARCH, "the lab's: " ARCH_NAMES, TEXT("ARCH", arch) },
	{ "kernel", OPTION_KERNEL, "the lab's: an image, a build tree, a .deb or apt:SERIES",
	  LIST("KERNEL", kernels) },
	{ "vary", OPTION_VARY, "a variant; give this or --kernel once for each",
	  LIST("KEY=VALUE", varied) },
	{ "runs", OPTION_RUNS, "of each variant (5)", TEXT("N", runs) },
	{ "sweep", OPTION_SWEEP, "set it, and compare only runs that agree in it",
	  LIST("KEY=VALUE", sweeps) },
	{ "image", OPTION_IMAGE, "boot from a bundle that image --export wrote",
	  TEXT("FILE", image) },
	{ "export", OPTION_EXPORT, "pack the launcher and the images into a new bundle",
	  TEXT("FILE", export_to) },
	{ "fit", OPTION_FIT, "scale the scenario down to this machine or to the lab" },
	{ "duration", OPTION_DURATION, "of each measured phase, or at least of each racy check",
	  TEXT("TIME", duration) },
	{ "only", OPTION_ONLY, "run this check alone; may be repeated", LIST("CHECK", only) },
	{ "set", OPTION_SET, "override a key of the scenario; may be repeated",
	  LIST("KEY=VALUE", overrides) },
	{ "label", OPTION_LABEL, "name the result, or each variant in turn", LIST("TEXT", labels) },
	{ "output", OPTION_OUTPUT, "a new or empty folder (kvmpress-results/TIMESTAMP)",
	  TEXT("DIR", output), 'o' },
	{ "dry-run", OPTION_DRY_RUN, "print the plan, and start nothing" },
	{ "print-jobs", OPTION_PRINT_JOBS,
	  "print the runs as commands, a line for each block of them" },
	{ "base", OPTION_BASE, "what the others are set against (the first)", TEXT("LABEL", base) },
	{ "json", OPTION_JSON, "print the comparison as JSON" },
	{ "fail-if-worse", OPTION_FAIL_IF_WORSE,
	  "exit 1 on such a regression; 3 if none could be seen", TEXT("PERCENT", fail_if_worse) },
	{ "mail", OPTION_MAIL, "print plain text for a mail (the default)" },
	{ "html", OPTION_HTML, "write one page with plots", TEXT("FILE", html) },
	{ "csv", OPTION_CSV, "print the samples as CSV" },
	{ "benchmark-json", OPTION_BENCHMARK_JSON,
	  "print the judged metrics for github-action-benchmark" },
	{ "better", OPTION_BETTER, "of those, only the ones where this is better",
	  TEXT("higher|lower", better) },
	{ "junit", OPTION_JUNIT, "write the outcome as JUnit's XML", TEXT("FILE", junit) },
	{ "markdown", OPTION_MARKDOWN, "write a summary in Markdown", TEXT("FILE", markdown) },
	{ "bisect", OPTION_BISECT, "exit as git bisect run expects" },
	{ "help", OPTION_HELP, "print this", .letter = 'h' },
	{ "version", OPTION_VERSION, "print the version" },
};

/* getopt gives a flag's index as this much more, which is no letter. */
#define FIRST_LONG 256

static const struct flag *find_flag(int code)
{
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (code == FIRST_LONG + (int)i || (code && code == flags[i].letter))
			return &flags[i];
	return NULL;
}

static int take_flag(struct arguments *arguments, const struct command *command,
		     const struct flag *flag, struct error *err)
{
	bool repeats = flag->bit & (command->repeats | OPTION_SET | OPTION_ONLY);
	void *field = (char *)arguments + flag->offset;

	if (!((command->options | OPTIONS_OF_ALL) & flag->bit))
		return error_usage(err, "%s takes no --%s", command->name, flag->name);
	if (flag->argument && (arguments->given & flag->bit) && !repeats)
		return error_usage(err, "--%s is given twice; keep one", flag->name);
	if (flag->argument && !*optarg)
		return error_usage(err, "--%s needs a value: %s", flag->name, flag->argument);
	arguments->given |= flag->bit;
	if (flag->kind == TEXT)
		*(const char **)field = optarg;
	else if (flag->kind == LIST)
		strv_add(field, optarg);
	return 0;
}

static int take_word(struct arguments *arguments, const struct command *command, const char *word,
		     struct error *err)
{
	if (command->options & OPTION_INPUTS) {
		strv_add(&arguments->inputs, word);
		return 0;
	}
	if (!(command->options & OPTION_SCENARIO) || arguments->scenario)
		return error_usage(err, "\"%s\" is one argument too many%s", word,
				   strchr(word, '=') ? "; each KEY=VALUE needs its own --set" : "");
	arguments->scenario = word;
	return 0;
}

static int parse(struct arguments *arguments, const struct command *command, int argc, char **argv,
		 struct error *err)
{
	struct option options[ARRAY_SIZE(flags) + 1] = {};
	int code;

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		options[i] = (struct option){ flags[i].name, !!flags[i].argument, NULL,
					      FIRST_LONG + (int)i };
	optind = 0;
	while ((code = getopt_long(argc, argv, ":ho:", options, NULL)) != -1) {
		if (code == ':')
			return error_usage(err, "%s needs a value", argv[optind - 1]);
		if (code == '?' && optopt && optopt < FIRST_LONG)
			return error_usage(err, "unknown flag -%c", optopt);
		if (code == '?')
			return error_usage(err, "unknown flag %s", argv[optind - 1]);
		if (take_flag(arguments, command, find_flag(code), err))
			return -1;
	}
	while (optind < argc)
		if (take_word(arguments, command, argv[optind++], err))
			return -1;
	/* A bundle may be for a native run on another machine. */
	if ((arguments->given & OPTION_NATIVE) &&
	    (arguments->given &
	     (OPTION_LAB | OPTION_KERNEL | (arguments->export_to ? 0 : OPTION_ARCH))))
		return error_usage(
			err,
			"--native uses the kernel that is running, so it excludes --lab, --kernel and --arch");
	return 0;
}

int arguments_parse(struct arguments *arguments, const struct command *command, int argc,
		    char **argv, struct error *err)
{
	*arguments = (struct arguments){};
	return parse(arguments, command, argc, argv, err) ?
		       error_fix(err, "see kvmpress %s --help", command->name) :
		       0;
}

void arguments_free(struct arguments *arguments)
{
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (flags[i].kind == LIST)
			strv_free((struct strv *)((char *)arguments + flags[i].offset));
	strv_free(&arguments->inputs);
}

void arguments_print_help(const struct command *command)
{
	printf("usage: kvmpress %s%s%s\n%s.\n\n", command->name,
	       command->options & OPTION_SCENARIO ? " [SCENARIO]" :
	       command->options & OPTION_INPUTS	  ? " INPUT..." :
						    "",
	       command->options ? " [FLAG]..." : "", command->summary);
	if (command->options & OPTION_SCENARIO)
		printf("  %-23s  %s\n", "SCENARIO", "a built-in name or a path (smoke)");
	if (command->options & OPTION_INPUTS)
		printf("  %-23s  %s\n", "INPUT",
		       "a folder to search, a result, memtier's JSON or CSV; or LABEL=INPUT");
	for (const struct flag *flag = flags; flag < flags + ARRAY_SIZE(flags); flag++) {
		auto_free char *name =
			flag->letter ? xasprintf("-%c, --%s %s", flag->letter, flag->name,
						 flag->argument ?: "") :
				       xasprintf("--%s %s", flag->name, flag->argument ?: "");

		if ((command->options | OPTIONS_OF_ALL) & flag->bit)
			printf("  %-23s  %s\n", name, flag->help);
	}
	printf("\nExample:\n  %s\n", command->example);
}
