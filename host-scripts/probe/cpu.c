// SPDX-License-Identifier: MIT
/* The CPU time of reclaim: kswapd's, and the guest's time in the kernel, which includes its own. */
#include <dirent.h>
#include <time.h>

#include "common/file.h"
#include "probe/probe.h"

/* Their CPU clocks. */
typedef LIST_OF(clockid_t) clock_list;

static int find_kswapds(struct probe *probe, struct error *err)
{
	clock_list *kswapds = probe->own;
	DIR *proc = probe->site->scope != PROBE_HOST ? NULL : opendir("/proc");

	if (!proc)
		return 0;
	for (struct dirent *entry; (entry = readdir(proc));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
		auto_free char *path = xasprintf("%d/comm", pid);
		auto_free char *name = pid ? file_read(dirfd(proc), path) : NULL;
		clockid_t clock;

		if (name && skip_prefix(name, "kswapd") && !clock_getcpuclockid(pid, &clock))
			*list_add(kswapds) = clock;
	}
	closedir(proc);
	return 0;
}

static void read_kswapds(const clock_list *kswapds, struct sample *sample)
{
	struct reading *reading =
		sample_add(sample, "host", "kswapd_cpu_us", "us",
			   kswapds->count ? NULL : "kswapd cannot be seen from here");
	struct timespec time;

	list_for_each(clock, kswapds) {
		if (clock_gettime(*clock, &time))
			reading->missing = "a kswapd has ended";
		else
			reading->value += time.tv_sec * 1000000 + time.tv_nsec / 1000;
	}
}

static void read_cpu(struct probe *probe, struct sample *sample)
{
	static const struct counter stat[] = { { "system_usec", "us" }, {} };

	if (probe->site->scope != PROBE_HOST)
		sample_add_keyed(sample, "cgroup", probe->site->cgroup, "cpu.stat", stat);
	else
		read_kswapds(probe->own, sample);
}

static void close_cpu(struct probe *probe)
{
	list_free(probe->own);
}

const struct probe_ops cpu_probe = {
	.scope = PROBE_HOST | PROBE_CGROUP,
	.size = sizeof(clock_list),
	.open = find_kswapds,
	.read = read_cpu,
	.close = close_cpu,
};
