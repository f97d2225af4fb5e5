// SPDX-License-Identifier: MIT
/*
 * KVM's statistics for the guest, from kvm/PID-FD/ in debugfs. QMP has them too, but asking QEMU
 * every second would swap its own pages in, and those would pass for the guest's.
 */
#include <dirent.h>

#include "common/file.h"
#include "host/kernelfs.h"
#include "host/probes/probe.h"

static int attach_kvm(struct probes *probes, pid_t qemu, uint64_t ram, uint64_t ram_size,
		      struct error *err)
{
	auto_free char *prefix = xasprintf("%d-", qemu);
	auto_close int debugfs = kernelfs_open("debugfs");
	DIR *all = fdopendir(openat(debugfs, "kvm", O_RDONLY | O_DIRECTORY | O_CLOEXEC));

	/* The verdict does not rest on these, so a run can do without. */
	if (!all)
		return 0;
	for (struct dirent *entry; probes->kvm_stats < 0 && (entry = readdir(all));)
		if (skip_prefix(entry->d_name, prefix))
			probes->kvm_stats = openat(dirfd(all), entry->d_name,
						   O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	closedir(all);
	return 0;
}

static void read_list(const struct probes *probes, struct sample *sample, const char *const *names,
		      bool level)
{
	for (; *names; names++) {
		struct reading *reading =
			sample_add(sample, "kvm", *names, level ? "pages" : "events", NULL);

		reading->level = level;
		if (probes->kvm_stats < 0)
			reading->lack =
				"debugfs has no folder for the guest; it needs CONFIG_DEBUG_FS";
		else if (!file_read_number(probes->kvm_stats, *names, &reading->value))
			reading->lack =
				errno == EPERM ?
					"lockdown closes debugfs" :
					"this kernel does not count it, or the guest had ended";
	}
}

static void read_kvm(const struct probes *probes, struct sample *sample)
{
	if (probes->what != PROBED_GUEST)
		return;
	read_list(probes, sample, probes->arch->kvm_counters, false);
	read_list(probes, sample, probes->arch->kvm_levels, true);
}

static void close_kvm(struct probes *probes)
{
	close_fd(&probes->kvm_stats);
}

const struct probe kvm_probe = { .attach = attach_kvm, .read = read_kvm, .close = close_kvm };
