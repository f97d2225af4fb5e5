// SPDX-License-Identifier: MIT
/* kvmpress build. */
#include <stdio.h>

#include "cli/arguments.h"
#include "support/interrupt.h"

static char *build_tip(const struct arguments *arguments, struct progress *progress,
		       struct error *err)
{
	const struct arch *arch = arch_choose(arguments->spec.arch, err);
	const struct build_order *order = &arguments->build;
	auto_source struct kernel_source source = {};
	auto_strv struct strv fragments = {};

	if (!arch || build_list_fragments(&fragments, &order->configs, arch, err) ||
	    source_import(&source, order, progress, err))
		return NULL;
	return build_kernel(&source, source_tip(&source), arch, &fragments, progress, err);
}

static int build(struct arguments *arguments, struct error *err)
{
	auto_free char *kernel = NULL;
	struct progress progress;

	progress_init(&progress);
	interrupt_catch();
	kernel = build_tip(arguments, &progress, err);
	progress_end(&progress);
	if (!kernel)
		return -1;
	puts(kernel);
	return STATUS_PASS;
}

const struct command build_command = {
	.name = "build",
	.summary = "Build a kernel for the lab, and print a path that --kernel takes",
	.example = "kvmpress build ~/linux --patch fix.mbox --config debug",
	.words = A_SOURCE,
	.flags = FLAGS_BUILD "arch",
	.run = build,
};
