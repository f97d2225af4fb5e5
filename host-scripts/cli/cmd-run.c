// SPDX-License-Identifier: MIT
/* kvmpress run. */
#include "cli/launch.h"

static int run(struct arguments *arguments, struct error *err)
{
	return launch(arguments, false, err);
}

const struct command run_command = {
	.name = "run",
	.summary = "Run a scenario and judge it",
	.example = "kvmpress run smoke --kernel ~/linux --set pressure.overcommit=3",
	.words = A_SCENARIO,
	.flags = FLAGS_RUN FLAGS_CI FLAGS_DEBUG "kernel label sweep matrix",
	.run = run,
};
