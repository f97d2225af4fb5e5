// SPDX-License-Identifier: MIT
/* Counters of /proc/vmstat. They cover the whole host, and so whatever else runs on it too. */
#include <fcntl.h>

#include "probe/probe.h"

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

static void read_vmstat(struct probe *probe, struct sample *sample)
{
	sample_add_keyed(sample, "host", AT_FDCWD, "/proc/vmstat", counters);
}

const struct probe_ops vmstat_probe = { .scope = PROBE_HOST, .read = read_vmstat };
