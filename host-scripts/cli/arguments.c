// SPDX-License-Identifier: MIT
#include <getopt.h>
#include <stdio.h>

#include "cli/command.h"

static const struct flag {
	const char *name;
	enum option_bit bit;
	const char *argument, *help;
	char letter;
} flags[] = {
	{ "lab", OPTION_LAB, NULL, "boot a throwaway emulated host; needs no root (the default)" },
	{ "native", OPTION_NATIVE, NULL, "use this machine's own kernel; needs root" },
	{ "arch", OPTION_ARCH, "ARCH", "the lab's: " ARCH_NAMES },
	{ "kernel", OPTION_KERNEL, "KERNEL",
	  "the lab's: an image, a build tree, a .deb or apt:SERIES" },
	{ "image", OPTION_IMAGE, "FILE", "boot from a bundle that image --export wrote" },
	{ "export", OPTION_EXPORT, "FILE", "pack the launcher and the images into a new bundle" },
	{ "fit", OPTION_FIT, NULL, "scale the scenario down to this machine or to the lab" },
	{ "duration", OPTION_DURATION, "TIME",
	  "of each measured phase, or at least of each racy check" },
	{ "only", OPTION_ONLY, "CHECK", "run this check alone; may be repeated" },
	{ "set", OPTION_SET, "KEY=VALUE", "override a key of the scenario; may be repeated" },
	{ "label", OPTION_LABEL, "TEXT", "name the result (the host kernel's release)" },
	{ "output", OPTION_OUTPUT, "DIR", "a new or empty folder (kvmpress-results/TIMESTAMP)",
	  'o' },
	{ "dry-run", OPTION_DRY_RUN, NULL, "print the plan, and start nothing" },
	{ "help", OPTION_HELP, NULL, "print this", 'h' },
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

static const char **field_of(struct arguments *arguments, enum option_bit bit)
{
	switch (bit) {
	case OPTION_ARCH:
		return &arguments->arch;
	case OPTION_KERNEL:
		return &arguments->kernel;
	case OPTION_LABEL:
		return &arguments->label;
	case OPTION_OUTPUT:
		return &arguments->output;
	case OPTION_DURATION:
		return &arguments->duration;
	case OPTION_IMAGE:
		return &arguments->image;
	case OPTION_EXPORT:
		return &arguments->export_to;
	default:
		return NULL;
	}
}

static int take_flag(struct arguments *arguments, const struct command *command,
		     const struct flag *flag, struct error *err)
{
	const char **field;

	arguments->given |= flag->bit;
	field = field_of(arguments, flag->bit);
	if (!((command->options | OPTION_HELP) & flag->bit))
		return error_usage(err, "%s takes no --%s", command->name, flag->name);
	if (field && *field)
		return error_usage(err, "--%s is given twice; keep one", flag->name);
	if (flag->argument && !*optarg)
		return error_usage(err, "--%s needs a value: %s", flag->name, flag->argument);
	if (field)
		*field = optarg;
	else if (flag->bit == OPTION_SET)
		strv_add(&arguments->overrides, optarg);
	else if (flag->bit == OPTION_ONLY)
		strv_add(&arguments->only, optarg);
	return 0;
}

static int take_word(struct arguments *arguments, const struct command *command, const char *word,
		     struct error *err)
{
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

void arguments_print_help(const struct command *command)
{
	printf("usage: kvmpress %s%s%s\n%s.\n\n", command->name,
	       command->options & OPTION_SCENARIO ? " [SCENARIO]" : "",
	       command->options ? " [FLAG]..." : "", command->summary);
	if (command->options & OPTION_SCENARIO)
		printf("  %-22s %s\n", "SCENARIO", "a built-in name or a path (smoke)");
	for (const struct flag *flag = flags; flag < flags + ARRAY_SIZE(flags); flag++) {
		auto_free char *name =
			flag->letter ? xasprintf("-%c, --%s %s", flag->letter, flag->name,
						 flag->argument ?: "") :
				       xasprintf("--%s %s", flag->name, flag->argument ?: "");

		if ((command->options | OPTION_HELP) & flag->bit)
			printf("  %-22s %s\n", name, flag->help);
	}
	printf("\nExample:\n  %s\n", command->example);
}
