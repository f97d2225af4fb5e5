// SPDX-License-Identifier: MIT
/* The hidden command with which the launcher starts a scenario's bare guest. */
#include "bare/bare-agent.h"
#include "cli/arguments.h"
#include "common/units.h"

static int bare_guest(struct arguments *arguments, struct error *err)
{
	const struct strv *words = &arguments->line.words;
	struct bare_setup setup;

	if (words->count != 7 ||
	    parse_count(words->items[0], MIB, MAX_BARE_MEMORY, &setup.memory, err) ||
	    parse_count(words->items[1], 1, MAX_VCPUS, &setup.vcpus, err) ||
	    parse_count(words->items[4], 0, UINT32_MAX, &setup.node, err))
		return error_usage(
			err, "this command is only for the launcher's own use (try kvmpress run)");
	setup.backing = backing_by_name(words->items[2]);
	setup.cgroup = words->items[3];
	setup.may_use_damon = streq(words->items[5], "damon");
	setup.replays = streq(words->items[6], "replays");
	return bare_agent_serve(&setup, err);
}

const struct command bare_guest_command = {
	.name = BARE_COMMAND, .words = INPUTS, .flags = "", .run = bare_guest
};
