// SPDX-License-Identifier: MIT
/* The hidden command with which the launcher starts its copy inside the lab. */
#include "check/selftest.h"
#include "check/stress.h"
#include "cli/arguments.h"
#include "launch/execute.h"
#include "launch/lab-run.h"
#include "launch/shell.h"

static int lab_host(struct arguments *arguments, struct error *err)
{
	static const struct task *const tasks[] = { &phases_task, &stress_task, &selftest_task,
						    &shell_task, NULL };
	const struct strv *words = &arguments->line.words;

	for_each_entry(task, tasks)
		if (words->count == 2 && streq(task->name, words->items[0]))
			return run_for_outside(task, words->items[1], err);
	return error_usage(err, "this command is only for the lab's own use (try kvmpress run)");
}

const struct command lab_host_command = {
	.name = LAB_COMMAND, .words = INPUTS, .flags = "", .run = lab_host
};
