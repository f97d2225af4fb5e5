// SPDX-License-Identifier: MIT
/* The hidden command with which the launcher starts a scenario's bare guest. */
#include "bare/bare-agent.h"
#include "cli/arguments.h"
#include "common/units.h"

static int bare_guest(struct arguments *arguments, struct error *err)
{
	const struct strv *words = &arguments->line.words;
	uint64_t memory, vcpus;

	if (words->count != 3 || parse_count(words->items[0], MIB, MAX_BARE_MEMORY, &memory, err) ||
	    parse_count(words->items[1], 1, MAX_VCPUS, &vcpus, err))
		return error_usage(
			err, "this command is only for the launcher's own use (try kvmpress run)");
	return bare_agent_serve(memory, vcpus, backing_by_name(words->items[2]), err);
}

const struct command bare_guest_command = {
	.name = BARE_COMMAND, .words = INPUTS, .flags = "", .run = bare_guest
};
