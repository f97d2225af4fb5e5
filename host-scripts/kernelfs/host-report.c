// SPDX-License-Identifier: MIT
/* Copies the files that plans and checks rest on, so that a fault can be repeated elsewhere. */
#include "kernelfs/host-report.h"

#include <fnmatch.h>

#include "common/text.h"
#include "kernelfs/host-description.h"
#include "kernelfs/kernelfs.h"
#include "support/tool.h"

#define OPTIONS                                                                          \
	"CONFIG_@(KVM|LRU_GEN|DAMON|MEMCG|TRANSPARENT_HUGEPAGE|PREEMPT|HZ|NR_CPUS|NUMA|" \
	"IDLE_PAGE|KPROBE|ZSWAP|KSM|KASAN|PROVE_LOCKING|DEBUG_VM|*_PAGES=|INLINE_*LOCK=)*"

/* None of them holds the host's name or addresses. */
static const char *const patterns[] = {
	"/proc/{meminfo,zoneinfo,swaps,vmstat}",
	"/proc/self/cgroup",
	"/proc/sys/vm/{*watermark*,min_free_kbytes,overcommit_memory,panic_on_oom,zone_reclaim_mode}",
	"/proc/sys/kernel/{perf_event_paranoid,kptr_restrict,hung_task_*}",
	"/sys/devices/system/cpu/{possible,offline,isolated}",
	"/sys/devices/system/cpu/cpu[0-9]*/topology/thread_siblings_list",
	"/sys/kernel/mm/{lru_gen,numa,transparent_hugepage}/*",
	"/sys/kernel/mm/transparent_hugepage/hugepages-*/*enabled",
	"/sys/kernel/mm/damon/admin/kdamonds/nr_kdamonds",
	"/sys/kernel/security/lockdown",
	"/sys/module/damon_*/parameters/enabled",
};

static void add_config(json_t *options, const char *release)
{
	auto_free char *path = host_config_path(release), *text = NULL;
	auto_strv struct strv argv = {};
	struct error ignored;

	strv_add_all(&argv, "gzip", "-dcf", path);
	text = tool_run(&argv, NULL, &ignored);
	for_each_line(start, text ?: "") {
		auto_free char *line = xasprintf("%.*s", (int)strcspn(start, "\n"), start);

		if (!fnmatch(OPTIONS, line, FNM_EXTMATCH))
			json_array_append_new(options, json_text(line));
	}
}

static void add_version(json_t *programs, const char *program)
{
	auto_free char *version = tool_ask(program, "--version");

	json_object_set_new(programs, program, json_text(version) ?: json_null());
}

void host_report(json_t *report, const struct facts *facts)
{
	json_t *host = host_describe(facts), *files = json_child(report, "files");
	auto_free char *cgroups = kernelfs_path("cgroup2");
	auto_free char *controllers =
		xasprintf("%s/cgroup.{controllers,subtree_control}", cgroups ?: "/sys/fs/cgroup");

	json_object_set_new(report, "host", host);
	for_each_entry(program, STRINGS(facts->arch->qemu, "memcached", "systemctl", "gcc"))
		add_version(json_child(report, "programs"), program);
	add_config(json_list(report, "config"), json_get_text(host, "kernel"));
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		host_add_files(files, "", patterns[i]);
	host_add_files(files, "", controllers);
}
