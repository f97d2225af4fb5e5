// SPDX-License-Identifier: MIT
/* kvmpress stress. */
#include <stdio.h>

#include "check/checks-table.h"
#include "check/stress.h"
#include "cli/launch.h"
#include "cli/stress-coverage.h"

static int stress(struct arguments *arguments, struct error *err)
{
	auto_free char *list = arguments->list ? checks_describe() : NULL;

	if (list) {
		fputs(list, stdout);
		return STATUS_PASS;
	}
	arguments->spec.task = &stress_task;
	return arguments->covered.count ? stress_with_coverage(arguments, err) :
					  launch(arguments, true, err);
}

const struct command stress_command = {
	.name = "stress",
	.summary = "Check that the host ages a guest's pages correctly and safely, as KTAP",
	.example = "kvmpress stress --kernel ~/linux --set probe.require=kvm_age_gfn",
	.flags = FLAGS_WHERE FLAGS_CI FLAGS_DEBUG
	"kernel label output dry-run duration image only tier seed fail-if-skipped list matrix coverage",
	.run = stress,
};
