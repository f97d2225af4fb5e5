// SPDX-License-Identifier: MIT
#include "cli/command.h"

#include <stdio.h>

#include "common/text.h"
#include "support/interrupt.h"

#define BISECT_UNTESTABLE 125
#define BISECT_ABORT 128

int command_conclude(int code, struct error *err)
{
	if (code >= 0 && (fflush(stdout) || ferror(stdout)) && !code)
		code = error_sys(err, "cannot write to standard output");
	if (code < 0) {
		make_printable(err->text);
		make_printable(err->fix);
		error_print(err);
		code = err->status;
	}
	return code == STATUS_INTERRUPTED ? code + interrupt_signal() : code;
}

/* git would take our 2 to 5 for a bad commit. */
static int for_bisect(int code)
{
	if (code == STATUS_INVALID || code == STATUS_SKIP)
		return BISECT_UNTESTABLE;
	return code == STATUS_USAGE || code == STATUS_ERROR ? BISECT_ABORT : code;
}

int command_execute(const struct command *command, int argc, char **argv)
{
	struct arguments arguments;
	bool bisect = false;
	struct error err;
	int code;

	/* The parser may stop at a mistake before it gets there. */
	for (int i = 1; i < argc; i++)
		bisect |= streq(argv[i], "--bisect");
	code = arguments_parse(&arguments, command, argc, argv, &err);
	if (!code && (arguments.given & OPTION_HELP))
		arguments_print_help(command);
	else if (!code && (arguments.given & OPTION_VERSION))
		puts(VERSION_LINE);
	else if (!code)
		code = outputs_check(&arguments, &err) ?: command->run(&arguments, &err);
	code = command_conclude(code, &err);
	bisect |= (arguments.given & OPTION_BISECT) != 0;
	arguments_free(&arguments);
	return bisect ? for_bisect(code) : code;
}
