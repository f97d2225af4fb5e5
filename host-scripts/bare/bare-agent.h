/* SPDX-License-Identifier: MIT */
/* The process that holds a scenario's bare guest. It stands in for QEMU and its agent. */
#ifndef BARE_BARE_AGENT_H
#define BARE_BARE_AGENT_H

#include "common/error.h"
#include "scenario/backing.h"

/* The launcher's hidden command that runs it, with a word for each member of struct bare_setup. */
#define BARE_COMMAND "bare-guest"

struct bare_setup {
	uint64_t memory, vcpus;
	enum backing backing;
	const char *cgroup; /* the path of the one that it is in */
	uint64_t node;
	bool may_use_damon, replays;
};

/* Takes orders on FIRST_EXTRA_FD. Returns only on failure. */
int bare_agent_serve(const struct bare_setup *setup, struct error *err);

#endif
