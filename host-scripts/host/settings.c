// SPDX-License-Identifier: MIT
/* Changes the settings of MGLRU and THP in sysfs, and reads them back. */
#include "host/settings.h"

#include <glob.h>

#include "common/file.h"
#include "common/units.h"
#include "kernelfs/pagemap.h"
#include "scenario/host-set.h"

static int check_reads(const char *path, const char *value, struct error *err)
{
	auto_free char *now = setting_read(path);

	if (now && streq(now, value))
		return 0;
	return error_set(err, STATUS_ERROR, "%s reads %s after we wrote %s", path, now ?: "nothing",
			 value);
}

int setting_restore(const char *path, const char *value, struct error *err)
{
	/* A write of no bytes would not reach the kernel. */
	if (file_write(AT_FDCWD, path, *value ? value : "\n", err))
		return -1;
	/* cgroup.subtree_control takes "-memory", and then lists what is left. */
	return value[0] == '-' ? 0 : check_reads(path, value, err);
}

int setting_change(struct journal *journal, const char *path, const char *value, struct error *err)
{
	auto_free char *old = setting_read(path);

	if (!old)
		return error_sys_as(err, STATUS_SKIP, "cannot read %s", path);
	if (streq(old, value))
		return 0;
	if (journal_add(journal, CHANGE_SETTING, path, old, err))
		return -1;
	if (!file_write(AT_FDCWD, path, value, err))
		return 0;
	err->status = STATUS_SKIP;
	return -1;
}

int lru_gen_set(struct journal *journal, const char *value, struct strv *warnings,
		struct error *err)
{
	bool all = streq(value, "y");
	unsigned long wanted = all ? LRU_GEN_CORE : strtoul(value, NULL, 0), got;

	if (streq(value, "keep") || (!wanted && access(LRU_GEN_ENABLED, F_OK)))
		return 0;
	if (setting_change(journal, LRU_GEN_ENABLED, value, err))
		return -1;
	got = lru_gen_bits();
	if ((got ^ wanted) & LRU_GEN_CORE)
		return error_set(err, STATUS_ERROR,
				 LRU_GEN_ENABLED " reads 0x%04lx after we wrote %s", got, value);
	if (!all && got != wanted)
		strv_addf(
			warnings,
			"lru_gen was set to %s and reads back as 0x%04lx: this kernel or CPU lacks the other bits",
			value, got);
	return 0;
}

int lru_gen_guard(struct journal *journal, struct error *err)
{
	auto_free char *now = setting_read(LRU_GEN_ENABLED);

	return now ? journal_add(journal, CHANGE_SETTING, LRU_GEN_ENABLED, now, err) : 0;
}

int thp_set_on_request(struct journal *journal, struct error *err)
{
	return thp_set(journal, "madvise", err) ?:
						  setting_change(journal, THP_DEFRAG, "madvise", err);
}

static int thp_change(struct journal *journal, const char *path, const char *value,
		      struct error *err)
{
	return setting_change(journal, path, value, err) ?: check_reads(path, value, err);
}

/*
 * Since Linux 6.8 each size has a @file of its own, which overrides the general one. The PMD's is
 * made to follow that, and with @never the smaller sizes are turned off.
 */
static int thp_set_sizes(struct journal *journal, const char *file, bool never, struct error *err)
{
	auto_free char *pattern = xasprintf(THP_FOLDER "hugepages-*kB/%s", file);
	int result = 0;
	glob_t found;

	if (glob(pattern, 0, NULL, &found))
		return 0;
	for (size_t i = 0; !result && i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];

		if (strtoull(strrchr(path, '-') + 1, NULL, 10) * KIB == huge_page_size())
			result = thp_change(journal, path, "inherit", err);
		else if (never)
			result = thp_change(journal, path, "never", err);
	}
	globfree(&found);
	return result;
}

int thp_offer_size(struct journal *journal, uint64_t bytes, bool shmem, const char *set,
		   struct error *err)
{
	const char *on_request = shmem ? "advise" : "madvise";

	for (uint64_t size = bytes; size <= huge_page_size(); size *= 2) {
		auto_free char *path = thp_size_path(size, shmem ? "shmem_enabled" : "enabled");

		if (!access(path, F_OK) && !host_set_names(set, path) &&
		    thp_change(journal, path, size == bytes ? on_request : "never", err))
			return -1;
	}
	return 0;
}

static int thp_turn_off_shmem(struct journal *journal, struct error *err)
{
	auto_free char *now = setting_read(THP_FOLDER "shmem_enabled");

	if (!now)
		return 0;
	return thp_change(journal, THP_FOLDER "shmem_enabled", "never", err) ?:
		       thp_set_sizes(journal, "shmem_enabled", true, err);
}

/* With these two, a fault takes small pages whenever no huge one happens to be free. */
static int thp_allow_compaction(struct journal *journal, struct error *err)
{
	auto_free char *now = setting_read(THP_DEFRAG);

	if (now && (streq(now, "never") || streq(now, "defer")))
		return thp_change(journal, THP_DEFRAG, "madvise", err);
	return 0;
}

int thp_set(struct journal *journal, const char *value, struct error *err)
{
	bool never = streq(value, "never");

	if (streq(value, "keep") || (never && access(THP_ENABLED, F_OK)))
		return 0;
	if (thp_change(journal, THP_ENABLED, value, err) ||
	    thp_set_sizes(journal, "enabled", never, err))
		return -1;
	if (!never)
		return thp_allow_compaction(journal, err);
	return thp_change(journal, THP_DEFRAG, value, err) ?: thp_turn_off_shmem(journal, err);
}
