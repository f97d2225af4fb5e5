// SPDX-License-Identifier: MIT
/*
 * KVM's statistics for the guest, from kvm/PID-FD/ in debugfs. QMP has them too, but asking QEMU
 * every second would swap its own pages in, and those would pass for the guest's.
 */
#include <dirent.h>

#include "common/file.h"
#include "kernelfs/kernelfs.h"
#include "probe/probe.h"

/* Its own state is the descriptor of the guest's folder. */
static int open_kvm(struct probe *probe, struct error *err)
{
	*(int *)probe->own = -1;
	return 0;
}

static int attach_kvm(struct probe *probe, struct error *err)
{
	auto_free char *prefix = xasprintf("%d-", probe->site->guests->pid);
	int *folder = probe->own;
	auto_close int debugfs = kernelfs_open("debugfs");
	DIR *all = fdopendir(openat(debugfs, "kvm", O_RDONLY | O_DIRECTORY | O_CLOEXEC));

	/* The verdict does not rest on these, so a run can do without. */
	if (!all)
		return 0;
	for (struct dirent *entry; *folder < 0 && (entry = readdir(all));)
		if (skip_prefix(entry->d_name, prefix))
			*folder = openat(dirfd(all), entry->d_name,
					 O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	closedir(all);
	return 0;
}

static void read_list(struct probe *probe, struct sample *sample, const char *const *names,
		      bool level)
{
	const int *folder = probe->own;

	for (; *names; names++) {
		struct reading *reading =
			sample_add(sample, "kvm", *names, level ? "pages" : "events", NULL);

		reading->level = level;
		if (*folder < 0)
			reading->missing =
				"debugfs has no folder for the guest; it needs CONFIG_DEBUG_FS";
		else if (!file_read_number(*folder, *names, &reading->value))
			reading->missing =
				errno == EPERM ?
					"lockdown closes debugfs" :
					"this kernel does not count it, or the guest had ended";
	}
}

static void read_kvm(struct probe *probe, struct sample *sample)
{
	const struct arch *arch = probe->site->arch;

	read_list(probe, sample, arch->kvm_counters, false);
	for (const char *const *name = arch->kvm_uncounted; name && *name; name++)
		sample_add(sample, "kvm", *name, "events", "this kind of KVM never counts it");
	read_list(probe, sample, arch->kvm_levels, true);
}

static void close_kvm(struct probe *probe)
{
	close_fd(probe->own);
}

const struct probe_ops kvm_probe = {
	.scope = PROBE_GUEST,
	.size = sizeof(int),
	.open = open_kvm,
	.attach = attach_kvm,
	.read = read_kvm,
	.close = close_kvm,
};
