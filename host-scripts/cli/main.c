// SPDX-License-Identifier: MIT
/* kvmpress, the launcher: the table of commands, and how each is run and ends. */
#include <stdio.h>

#include "cli/output-files.h"
#include "cli/output-guard.h"
#include "common/process.h"
#include "support/interrupt.h"

#define VERSION_LINE "kvmpress " KVMPRESS_VERSION
#define BISECT_UNTESTABLE 125
#define BISECT_ABORT 128

extern const struct command run_command, stress_command, build_command, series_command,
	shell_command, selftest_command, ab_command, compare_command, report_command, list_command,
	doctor_command, image_command, restore_command, lab_host_command, bare_guest_command;

static const struct command *const commands[] = {
	&run_command,	  &stress_command,   &build_command,	  &series_command,
	&shell_command,	  &selftest_command, &ab_command,	  &compare_command,
	&report_command,  &list_command,     &doctor_command,	  &image_command,
	&restore_command, &lab_host_command, &bare_guest_command, NULL,
};

static void print_usage(FILE *out)
{
	fputs("usage: kvmpress COMMAND [ARGUMENT]...\n"
	      "Puts KVM guests under host memory pressure, and reports what both sides did.\n\n",
	      out);
	for_each_entry(command, commands)
		if (command->summary)
			fprintf(out, "  %-8s  %s\n", command->name, command->summary);
	fputs("\nEach command takes --help and --version.\n\nExample:\n  kvmpress run\n", out);
}

/* Another command's build must not push them out of the cache meanwhile. */
static void hold_kernels(const struct arguments *arguments)
{
	strv_for_each(kernel, &arguments->ab.kernels)
		build_hold(kernel);
}

static int execute(const struct command *command, char **args, bool *bisect, struct error *err)
{
	struct arguments arguments;
	int code = arguments_parse(&arguments, command, args, err);

	/* The parser may stop at a mistake before it gets to the flag. */
	*bisect = arguments.bisect;
	for_each_entry(word, args)
		*bisect |= streq(word, "--bisect");
	hold_kernels(&arguments);
	if (!code && arguments.help)
		arguments_print_help(command);
	else if (!code && arguments.version)
		puts(VERSION_LINE);
	else if (!code)
		code = outputs_check(&arguments, err) ?:
							outputs_run_command(command, &arguments, err);
	arguments_free(&arguments);
	return code;
}

static int dispatch(char **args, bool *bisect, struct error *err)
{
	if (!*args) {
		print_usage(stderr);
		return STATUS_USAGE;
	}
	for_each_entry(command, commands)
		if (streq(*args, command->name))
			return execute(command, args + 1, bisect, err);
	if (streq(*args, "--version"))
		puts(VERSION_LINE);
	else if (streq(*args, "--help") || streq(*args, "-h") || streq(*args, "help"))
		print_usage(stdout);
	else
		return error_usage(err, "unknown command \"%s\" (try kvmpress --help)", *args);
	return STATUS_PASS;
}

/* git would take our 2 to 5 for a bad commit. */
static int for_bisect(int code)
{
	if (code == STATUS_INVALID || code == STATUS_SKIP)
		return BISECT_UNTESTABLE;
	return code == STATUS_USAGE || code == STATUS_ERROR ? BISECT_ABORT : code;
}

int main(int argc, char **argv)
{
	bool bisect = false;
	struct error err;
	int code;

	process_init();
	code = dispatch(argv + !!argc, &bisect, &err);
	if (code >= 0 && (fflush(stdout) || ferror(stdout)) && !code)
		code = error_sys(&err, "cannot write to standard output");
	if (code < 0) {
		error_print(&err);
		code = err.status;
	}
	if (code == STATUS_INTERRUPTED)
		code += interrupt_signal();
	return bisect ? for_bisect(code) : code & ~EXIT_AS_IT_IS;
}
