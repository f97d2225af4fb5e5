// SPDX-License-Identifier: MIT
/* kvmpress: the launcher. */
#include <stdio.h>

#include "cli/command.h"

static const struct command *const commands[] = {
	&run_command,  &stress_command, &ab_command,	&compare_command, &report_command,
	&list_command, &doctor_command, &image_command, &restore_command,
};

static void print_usage(FILE *out)
{
	fputs("usage: kvmpress COMMAND [ARGUMENT]...\n"
	      "Puts KVM guests under host memory pressure, and reports what both sides did.\n\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-7s  %s\n", commands[i]->name, commands[i]->summary);
	fputs("\nEach command takes --help and --version.\n\nExample:\n  kvmpress run\n", out);
}

static int dispatch(int argc, char **argv, struct error *err)
{
	if (argc < 2) {
		print_usage(stderr);
		return STATUS_USAGE;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (streq(argv[1], commands[i]->name))
			return command_execute(commands[i], argc - 1, argv + 1);
	if (streq(argv[1], "--version"))
		puts(VERSION_LINE);
	else if (streq(argv[1], "--help") || streq(argv[1], "-h") || streq(argv[1], "help"))
		print_usage(stdout);
	else
		return error_usage(err, "unknown command \"%s\" (try kvmpress --help)", argv[1]);
	return STATUS_PASS;
}

int main(int argc, char **argv)
{
	struct error err;

	return command_conclude(dispatch(argc, argv, &err), &err);
}
