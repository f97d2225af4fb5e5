// SPDX-License-Identifier: MIT
/* The guest's own cgroup. */
#include "common/file.h"
#include "host/probes/probe.h"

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

static void read_level(const struct probes *probes, struct sample *sample, const char *name,
		       const char *file)
{
	struct reading *reading =
		sample_add(sample, "cgroup", name, "bytes", "this kernel does not count it");

	reading->level = true;
	if (file_read_number(probes->cgroup, file, &reading->value))
		reading->lack = NULL;
}

static void read_memcg(const struct probes *probes, struct sample *sample)
{
	if (probes->what == PROBED_HOST)
		return;
	sample_add_keyed(sample, "cgroup", probes->cgroup, "memory.stat", statistics);
	sample_add_keyed(sample, "cgroup.events", probes->cgroup, "memory.events", events);
	read_level(probes, sample, "current", "memory.current");
	read_level(probes, sample, "swap_current", "memory.swap.current");
}

const struct probe memcg_probe = { .read = read_memcg };
