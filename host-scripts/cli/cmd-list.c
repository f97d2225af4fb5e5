// SPDX-License-Identifier: MIT
/* kvmpress list. */
#include <stdio.h>

#include "cli/arguments.h"
#include "scenario/scenario-file.h"

static int list(struct arguments *arguments, struct error *err)
{
	auto_strv struct strv names = {};
	int result = scenario_list_built_in(&names, err);

	for (size_t i = 0; !result && i < names.count; i++) {
		struct scenario scenario;

		arguments->spec.scenario = names.items[i];
		result = spec_read_scenario(&arguments->spec, &scenario, err);
		if (!result)
			printf("%-17s %s\n", scenario.name, scenario.description);
		scenario_free(&scenario);
	}
	return result;
}

const struct command list_command = {
	.name = "list",
	.summary = "List the built-in scenarios",
	.example = "kvmpress list",
	.flags = "",
	.run = list,
};
