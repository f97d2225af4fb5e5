// SPDX-License-Identifier: MIT
/* Changes the settings that would falsify a count of refaults, where the kernel has them. */
#include "host/replay-tuning.h"

#include <inttypes.h>
#include <sys/sysinfo.h>

#include "common/file.h"
#include "common/units.h"
#include "host/settings.h"
#include "scenario/host-set.h"

#define VM "/proc/sys/vm/"
#define MIN_PER_GAP UINT64_C(4) /* the watermarks lie at least a quarter of the lowest apart */
#define FAIR_SERVER "/sys/kernel/debug/sched/fair_server/cpu0/runtime"
/* Not soft_watchdog, whose thread goes on running as long as the hard lockup detector is on. */
#define WATCHDOG "/proc/sys/kernel/watchdog"

static int change(struct journal *journal, const char *path, const char *value, const char *set,
		  struct error *err)
{
	return host_set_names(set, path) || access(path, F_OK) ?
		       0 :
		       setting_change(journal, path, value, err);
}

int replay_tuning_apply(struct journal *journal, bool steady, const char *set, struct error *err)
{
	if (change(journal, VM "page-cluster", "0", set, err))
		return -1;
	if (!steady)
		return 0;
	return change(journal, FAIR_SERVER, "0", set, err) ?:
							     change(journal, WATCHDOG, "0", set, err);
}

int replay_tuning_for_node(struct journal *journal, unsigned int gap, const char *set,
			   struct error *err)
{
	auto_free char *factor = xasprintf("%ld", DIV_ROUND_UP(10000L * gap, get_phys_pages()));
	uint64_t most = MIN_PER_GAP * gap * (getpagesize() / KIB), now = 0;
	auto_free char *least = xasprintf("%" PRIu64, most);

	file_read_number(AT_FDCWD, VM "min_free_kbytes", &now);
	if (now > most && change(journal, VM "min_free_kbytes", least, set, err))
		return -1;
	if (change(journal, VM "watermark_scale_factor", factor, set, err) ||
	    change(journal, VM "watermark_boost_factor", "0", set, err))
		return -1;
	return change(journal, VM "percpu_pagelist_high_fraction", "100000", set, err);
}
