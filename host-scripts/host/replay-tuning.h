/* SPDX-License-Identifier: MIT */
/* The settings that a replay needs. None is changed that @set, the value of host.set, names. */
#ifndef HOST_REPLAY_TUNING_H
#define HOST_REPLAY_TUNING_H

#include "host/journal.h"

/*
 * Turns off swap's read-ahead, which would bring pages back without a refault. On a @steady host,
 * it also stops what would preempt a real-time task by the clock: ordinary tasks, which do so since
 * Linux 6.12, and the lockup detectors, whose thread runs every four seconds.
 */
int replay_tuning_apply(struct journal *journal, bool steady, const char *set, struct error *err);
/*
 * For a node that is left with only a thousand pages to evict. The watermarks then lie @gap pages
 * apart. A boost of them, or the CPUs' own lists of free pages, could take more than that thousand,
 * so those are turned off and kept short.
 */
int replay_tuning_for_node(struct journal *journal, unsigned int gap, const char *set,
			   struct error *err);

#endif
