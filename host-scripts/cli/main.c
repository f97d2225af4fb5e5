// SPDX-License-Identifier: MIT
/* kvmpress: the launcher. */
#include <stdio.h>

#include "cli/command.h"
#include "common/text.h"
#include "support/interrupt.h"

static const struct command *const commands[] = {
	&run_command,	 &stress_command, &list_command,
	&doctor_command, &image_command,  &restore_command,
};

static void print_usage(FILE *out)
{
	fputs("usage: kvmpress COMMAND [ARGUMENT]...\n"
	      "Puts KVM guests under host memory pressure, and reports what both sides did.\n\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\nStart with \"kvmpress run\". Each command takes --help.\n", out);
}

static int run(const struct command *command, int argc, char **argv, struct error *err)
{
	struct arguments arguments;
	int code = arguments_parse(&arguments, command, argc, argv, err);

	if (!code && (arguments.given & OPTION_HELP))
		arguments_print_help(command);
	else if (!code)
		code = command->run(&arguments, err);
	strv_free(&arguments.overrides);
	strv_free(&arguments.only);
	return code;
}

static int dispatch(int argc, char **argv, struct error *err)
{
	if (argc < 2) {
		print_usage(stderr);
		return STATUS_USAGE;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		if (streq(argv[1], commands[i]->name))
			return run(commands[i], argc - 1, argv + 1, err);
	if (streq(argv[1], "--version"))
		puts("kvmpress " KVMPRESS_VERSION);
	else if (streq(argv[1], "--help") || streq(argv[1], "-h") || streq(argv[1], "help"))
		print_usage(stdout);
	else
		return error_usage(err, "unknown command \"%s\" (try kvmpress --help)", argv[1]);
	return STATUS_PASS;
}

int main(int argc, char **argv)
{
	struct error err;
	int code = dispatch(argc, argv, &err);

	if (!code && (fflush(stdout) || ferror(stdout)))
		code = error_sys(&err, "cannot write to standard output");
	if (code < 0) {
		make_printable(err.text);
		error_print(&err);
		code = err.status;
	}
	return code == STATUS_INTERRUPTED ? code + interrupt_signal() : code;
}
