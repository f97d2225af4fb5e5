// SPDX-License-Identifier: MIT
/* The whole host, and so whatever else runs on it too. */
#include <fcntl.h>

#include "host/probes/probe.h"

static const struct counter counters[] = {
	{ "pswpin", "pages" },
	{ "pswpout", "pages" },
	{ "swpin_zero", "pages" },
	{ "swpout_zero", "pages" },
	{ "zswpin", "pages" },
	{ "zswpout", "pages" },
	{ "swap_ra", "pages" },
	{ "swap_ra_hit", "pages" },
	{ "pgmajfault", "faults" },
	{ "workingset_refault_anon", "pages" },
	{ "pgscan_anon", "pages" },
	{ "pgsteal_anon", "pages" },
	{ "pgscan_kswapd", "pages" },
	{ "pgsteal_kswapd", "pages" },
	{ "pgscan_direct", "pages" },
	{ "pgsteal_direct", "pages" },
	{ "thp_fault_alloc", "events" },
	{ "thp_swpout", "events" },
	{ "thp_split_page", "events" },
	{ "oom_kill", "events" },
	{},
};

static void read_vmstat(const struct probes *probes, struct sample *sample)
{
	if (probes->what == PROBED_HOST)
		sample_add_keyed(sample, "host", AT_FDCWD, "/proc/vmstat", counters);
}

const struct probe vmstat_probe = { .read = read_vmstat };
