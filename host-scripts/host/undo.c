// SPDX-License-Identifier: MIT
/* How each kind of change to the host is undone. */
#include "host/undo.h"

#include <signal.h>

#include "common/clock.h"
#include "common/file.h"
#include "host/cgroup.h"
#include "host/ftrace.h"
#include "host/kprobe.h"
#include "host/settings.h"
#include "host/swap.h"
#include "host/systemd.h"
#include "host/zram.h"

#define KDAMOND_PATIENCE_SECONDS 5

static int folder_remove(const char *path, const char *unused, struct error *err)
{
	return remove_tree(path) ? error_sys(err, "cannot remove %s", path) : 0;
}

bool kdamond_was_busy(uint64_t since)
{
	if (errno != EBUSY || seconds_since(since) > KDAMOND_PATIENCE_SECONDS)
		return false;
	sleep_ms(1);
	return true;
}

int kdamond_stop(const char *folder, struct error *err)
{
	auto_free char *state = xasprintf("%s/0/state", folder);
	uint64_t start = clock_ns();
	struct error failure;

	while (file_write(AT_FDCWD, state, "off", &failure)) {
		if (kdamond_was_busy(start))
			continue;
		*err = failure;
		return -1;
	}
	return 0;
}

int kdamond_remove(const char *folder, const char *unused, struct error *err)
{
	auto_close int dir = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	/* This fails if it is not running. */
	kdamond_stop(folder, err);
	return file_write(dir, "nr_kdamonds", "0", err);
}

static const struct {
	const char *undone;
	int (*undo)(const char *path, const char *value, struct error *err);
} kinds[] = {
	[CHANGE_SETTING] = { "restored", setting_restore },
	[CHANGE_SWAP_FILE] = { "removed the swap file", swap_file_remove },
	[CHANGE_CGROUP] = { "removed the cgroup", cgroup_remove },
	[CHANGE_KPROBE] = { "removed the kprobe", kprobe_remove },
	[CHANGE_KDAMOND] = { "stopped DAMON in", kdamond_remove },
	[CHANGE_FTRACE] = { "removed ftrace's", ftrace_remove },
	[CHANGE_SERVICE] = { "started", service_start },
	[CHANGE_ZRAM] = { "removed", zram_remove },
	[CHANGE_FOLDER] = { "removed the folder", folder_remove },
};

static int undo(const struct change *change, struct progress *tell, struct error *err)
{
	const char *value = change->value ?: "";

	if (kinds[change->kind].undo(change->path, value, err))
		return -1;
	if (tell)
		progress_note(tell, "%s %s%s%s", kinds[change->kind].undone, change->path,
			      *value ? " to " : "", value);
	return 0;
}

int undo_changes(struct journal *journal, size_t keep, struct progress *tell, struct error *err)
{
	struct error later;
	sigset_t all, before;
	int result = 0;

	/* A signal would make swapoff() give up half-way. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	for (size_t i = journal->changes.count; i-- > keep;) {
		if (undo(journal->changes.items[i], tell, result ? &later : err))
			result = -1;
		else
			journal_forget(journal, i);
	}
	result |= journal_save(journal, result ? &later : err);
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (!result)
		return 0;
	error_wrap(err, "the host is not yet as it was found");
	return error_fix(err, "try again with: sudo kvmpress restore");
}
