/* SPDX-License-Identifier: MIT */
/* The process that holds a scenario's bare guest. It is to that guest what QEMU and its agent are.
 */
#ifndef BARE_BARE_AGENT_H
#define BARE_BARE_AGENT_H

#include "common/error.h"
#include "scenario/backing.h"

/* The launcher's hidden command that runs it, with the words BYTES VCPUS BACKING. */
#define BARE_COMMAND "bare-guest"

/* Takes orders on FIRST_EXTRA_FD. Returns only on failure. */
int bare_agent_serve(uint64_t memory, size_t vcpus, enum backing backing, struct error *err);

#endif
