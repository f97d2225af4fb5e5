// SPDX-License-Identifier: MIT
/* The memory counters of a guest's own cgroup, or of that of the host's phases. */
#include "common/file.h"
#include "probe/probe.h"

static const struct counter statistics[] = {
	{ "pswpin", "pages" },
	{ "pswpout", "pages" },
	{ "zswpin", "pages" },
	{ "pgmajfault", "faults" },
	{ "workingset_refault_anon", "pages" },
	{ "workingset_refault_file", "pages" },
	{ "pgscan", "pages" },
	{ "pgsteal", "pages" },
	{ "anon", "bytes", true },
	{ "anon_thp", "bytes", true },
	{ "swapcached", "bytes", true },
	{},
};

static const struct counter events[] = {
	{ "high", "events" }, { "max", "events" }, { "oom_kill", "events" }, {}
};

static void read_level(struct probe *probe, struct sample *sample, const char *name,
		       const char *file)
{
	struct reading *reading =
		sample_add(sample, "cgroup", name, "bytes", "this kernel does not count it");

	reading->level = true;
	if (file_read_number(probe->site->cgroup, file, &reading->value))
		reading->missing = NULL;
}

static void read_memcg(struct probe *probe, struct sample *sample)
{
	sample_add_keyed(sample, "cgroup", probe->site->cgroup, "memory.stat", statistics);
	sample_add_keyed(sample, "cgroup.events", probe->site->cgroup, "memory.events", events);
	read_level(probe, sample, "current", "memory.current");
	read_level(probe, sample, "swap_current", "memory.swap.current");
}

const struct probe_ops memcg_probe = { .scope = PROBE_CGROUP, .read = read_memcg };
