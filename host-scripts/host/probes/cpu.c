// SPDX-License-Identifier: MIT
/* The CPU time of reclaim: kswapd's, and the guest's time in the kernel, which includes its own. */
#include <dirent.h>

#include "common/file.h"
#include "host/probes/probe.h"

static int find_kswapds(struct probes *probes, struct error *err)
{
	DIR *proc = probes->what != PROBED_HOST ? NULL : opendir("/proc");

	if (!proc)
		return 0;
	for (struct dirent *entry; (entry = readdir(proc));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
		auto_free char *path = xasprintf("%d/comm", pid);
		auto_free char *name = pid ? file_read(dirfd(proc), path) : NULL;
		clockid_t clock;

		if (!name || !skip_prefix(name, "kswapd") || clock_getcpuclockid(pid, &clock))
			continue;
		probes->kswapds =
			xrealloc(probes->kswapds, (probes->kswapd_count + 1) * sizeof(clock));
		probes->kswapds[probes->kswapd_count++] = clock;
	}
	closedir(proc);
	return 0;
}

static void read_kswapds(const struct probes *probes, struct sample *sample)
{
	struct reading *reading =
		sample_add(sample, "host", "kswapd_cpu_us", "us",
			   probes->kswapd_count ? NULL : "kswapd cannot be seen from here");
	struct timespec time;

	for (size_t i = 0; i < probes->kswapd_count; i++) {
		if (clock_gettime(probes->kswapds[i], &time))
			reading->lack = "a kswapd has ended";
		else
			reading->value += time.tv_sec * 1000000 + time.tv_nsec / 1000;
	}
}

static void read_cpu(const struct probes *probes, struct sample *sample)
{
	static const struct counter stat[] = { { "system_usec", "us" }, {} };

	if (probes->what != PROBED_HOST)
		sample_add_keyed(sample, "cgroup", probes->cgroup, "cpu.stat", stat);
	else
		read_kswapds(probes, sample);
}

static void close_cpu(struct probes *probes)
{
	free(probes->kswapds);
	probes->kswapds = NULL;
	probes->kswapd_count = 0;
}

const struct probe cpu_probe = { .open = find_kswapds, .read = read_cpu, .close = close_cpu };
