// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "cli/command.h"

static int list(const struct arguments *arguments, struct error *err)
{
	auto_strv struct strv names = {};
	int result = input_list_scenarios(&names, err);

	for (size_t i = 0; !result && i < names.count; i++) {
		struct scenario scenario;

		result = input_read_scenario(
			&scenario, &(struct arguments){ .scenario = names.items[i] }, NULL, err);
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
	.run = list,
};
