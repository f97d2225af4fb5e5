// SPDX-License-Identifier: MIT
#include "host/journal.h"

#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "common/file.h"
#include "host/aging/damon.h"
#include "host/cgroup.h"
#include "host/kprobe.h"
#include "host/settings.h"
#include "host/swap.h"
#include "plan/plan.h"

#define JOURNAL "journal.json"
#define JOURNAL_PATH STATE_FOLDER "/" JOURNAL
#define JOURNAL_FORMAT 1
/*
 * Whoever could open the folder could take its lock. Others may only see that there is a journal.
 */
#define STATE_MODE 0711

static int folder_remove(const char *path, const char *unused, struct error *err)
{
	return remove_tree(path) ? error_sys(err, "cannot remove %s", path) : 0;
}

static const struct kind {
	const char *name, *undone;
	int (*undo)(const char *path, const char *value, struct error *err);
	bool outlives_boot;
} kinds[] = {
	[CHANGE_SETTING] = { "setting", "restored", setting_restore },
	[CHANGE_SWAP_FILE] = { "swap-file", "removed the swap file", swap_file_remove, true },
	[CHANGE_CGROUP] = { "cgroup", "removed the cgroup", cgroup_remove },
	[CHANGE_KPROBE] = { "kprobe", "removed the kprobe", kprobe_remove },
	[CHANGE_KDAMOND] = { "kdamond", "stopped DAMON in", damon_remove },
	[CHANGE_FOLDER] = { "folder", "removed the folder", folder_remove, true },
};

static const struct kind *kind_of(const json_t *change)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (streq(kinds[i].name, json_get_text(change, "kind")))
			return &kinds[i];
	return NULL;
}

static char *boot_id(void)
{
	return file_read(AT_FDCWD, "/proc/sys/kernel/random/boot_id") ?: xstrdup("");
}

bool journal_exists(void)
{
	return !access(JOURNAL_PATH, F_OK) || !access(JOURNAL_PATH DRAFT_SUFFIX, F_OK);
}

static int save(const struct journal *journal, struct error *err)
{
	auto_free char *boot = boot_id(), *text = NULL;
	auto_json json_t *all = json_pack("{s:i, s:s, s:O}", "format", JOURNAL_FORMAT, "boot_id",
					  boot, "changes", journal->changes);

	if (!json_array_size(journal->changes)) {
		if (unlinkat(journal->dir, JOURNAL, 0) && errno != ENOENT)
			return error_sys(err, "cannot remove " JOURNAL_PATH);
		return 0;
	}
	text = json_dumps(all, JSON_INDENT(2));
	if (file_replace(journal->dir, JOURNAL, text, 0600, err))
		return error_wrap(err, STATE_FOLDER);
	/* The kernel under test may crash, and a swap file would then outlive an unsynced entry. */
	return fsync(journal->dir) ? error_sys(err, "cannot sync " STATE_FOLDER) : 0;
}

static int load(struct journal *journal, struct error *err)
{
	auto_json json_t *all = json_load_file(JOURNAL_PATH, 0, NULL);
	bool readable = json_get_count(all, "format") == JOURNAL_FORMAT;
	auto_free char *boot = boot_id();
	json_t *change;
	size_t i;

	json_array_foreach(json_object_get(all, "changes"), i, change) {
		const struct kind *kind = kind_of(change);

		readable &= kind != NULL;
		if (kind && (kind->outlives_boot || streq(boot, json_get_text(all, "boot_id"))))
			json_array_append(journal->changes, change);
	}
	if (readable)
		return 0;
	error_set(err, STATUS_ERROR, JOURNAL_PATH " is damaged, or from a newer kvmpress");
	return error_fix(err, "undo what it lists by hand, then remove it");
}

int journal_open(struct journal *journal, struct error *err)
{
	journal->changes = json_array();
	if (make_folders(STATE_FOLDER, STATE_MODE, err))
		return -1;
	journal->dir = open(STATE_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (journal->dir < 0 || fchmod(journal->dir, STATE_MODE))
		return error_sys(err, "cannot open " STATE_FOLDER);
	if (flock(journal->dir, LOCK_EX | LOCK_NB)) {
		error_set(err, STATUS_ERROR, "another kvmpress is running on this host");
		return error_fix(err, "wait for it, or stop it; it undoes its own changes");
	}
	/* A run was killed while it wrote that, and so before it made the change. */
	unlinkat(journal->dir, JOURNAL DRAFT_SUFFIX, 0);
	return journal_exists() ? load(journal, err) : 0;
}

void journal_close(struct journal *journal)
{
	close_fd(&journal->dir);
	json_decref(journal->changes);
	journal->changes = NULL;
}

int journal_add(struct journal *journal, enum change change, const char *path, const char *value,
		struct error *err)
{
	json_t *entry = json_pack("{s:s, s:s, s:s*}", "kind", kinds[change].name, "path", path,
				  "value", value);

	if (json_array_append_new(journal->changes, entry))
		return error_set(err, STATUS_ERROR, "cannot journal %s: it is not UTF-8", path);
	return save(journal, err);
}

static int undo(const json_t *change, struct progress *tell, struct error *err)
{
	const char *path = json_get_text(change, "path"), *value = json_get_text(change, "value");
	const struct kind *kind = kind_of(change);

	if (kind->undo(path, value, err))
		return -1;
	if (tell)
		progress_note(tell, "%s %s%s%s", kind->undone, path, *value ? " to " : "", value);
	return 0;
}

int journal_undo(struct journal *journal, struct progress *tell, struct error *err)
{
	struct error later;
	sigset_t all, before;
	int result = 0;

	/* A signal would make swapoff() give up half-way. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	for (size_t i = json_array_size(journal->changes); i--;) {
		if (undo(json_array_get(journal->changes, i), tell, result ? &later : err))
			result = -1;
		else
			json_array_remove(journal->changes, i);
	}
	result |= save(journal, result ? &later : err);
	sigprocmask(SIG_SETMASK, &before, NULL);
	if (!result)
		return 0;
	error_wrap(err, "the host is not yet as it was found");
	return error_fix(err, "try again with: sudo kvmpress restore");
}
