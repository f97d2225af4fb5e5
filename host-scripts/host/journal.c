// SPDX-License-Identifier: MIT
/* The file that lists our changes to the host. */
#include "host/journal.h"

#include <sys/file.h>

#include "common/file.h"

#define JOURNAL "journal.json"
#define JOURNAL_PATH STATE_FOLDER "/" JOURNAL
#define JOURNAL_FORMAT 1

/* clang-format off */
static const struct choice kinds[] = {
	{ "setting", CHANGE_SETTING }, { "cgroup", CHANGE_CGROUP }, { "kprobe", CHANGE_KPROBE },
	{ "kdamond", CHANGE_KDAMOND }, { "swap-file", CHANGE_SWAP_FILE }, { "folder", CHANGE_FOLDER },
	{ "ftrace", CHANGE_FTRACE }, { "service", CHANGE_SERVICE }, { "zram", CHANGE_ZRAM }, {},
};

static const struct schema change_schema = SCHEMA(struct change,
	{ "kind", FIELD_CHOICE, offsetof(struct change, kind), REQUIRED, .choices = kinds },
	FIELD(struct change, path, REQUIRED), FIELD(struct change, value));

static const struct schema journal_schema = SCHEMA(struct journal,
	FIELD(struct journal, format), FIELD(struct journal, boot_id, REQUIRED),
	FIELD_OF(FIELD_LIST, change_schema, struct journal, changes));
/* clang-format on */

bool journal_exists(void)
{
	return !access(JOURNAL_PATH, F_OK) || !access(JOURNAL_PATH DRAFT_SUFFIX, F_OK);
}

int journal_save(const struct journal *journal, struct error *err)
{
	auto_json json_t *json = schema_write(&journal_schema, journal);
	auto_free char *text = json_dumps(json, JSON_INDENT(2));

	if (!journal->changes.count) {
		if (unlinkat(journal->dir, JOURNAL, 0) && errno != ENOENT)
			return error_sys(err, "cannot remove " JOURNAL_PATH);
		return 0;
	}
	if (file_replace(journal->dir, JOURNAL, text, 0600, err))
		return error_wrap(err, STATE_FOLDER);
	/* The kernel under test may crash, and a swap file would then outlive an unsynced entry. */
	return fsync(journal->dir) ? error_sys(err, "cannot sync " STATE_FOLDER) : 0;
}

void journal_forget(struct journal *journal, size_t index)
{
	schema_free(&change_schema, journal->changes.items[index]);
	list_remove(&journal->changes, index);
}

static int load(struct journal *journal, const char *boot_id, struct error *err)
{
	auto_json json_t *json = json_load_file(JOURNAL_PATH, 0, NULL);

	if (schema_read(&journal_schema, journal, json, err) || journal->format != JOURNAL_FORMAT) {
		error_set(err, STATUS_ERROR, JOURNAL_PATH " is damaged, or from a newer kvmpress");
		return error_fix(err, "undo what it lists by hand, then remove it");
	}
	for (size_t i = journal->changes.count; i-- && !streq(journal->boot_id, boot_id);)
		if (journal->changes.items[i]->kind < CHANGE_SWAP_FILE)
			journal_forget(journal, i);
	return 0;
}

int journal_open(struct journal *journal, struct error *err)
{
	auto_free char *boot_id = file_read(AT_FDCWD, "/proc/sys/kernel/random/boot_id");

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
	if (journal_exists() && load(journal, boot_id ?: "", err))
		return -1;
	journal->format = JOURNAL_FORMAT;
	replace_string(&journal->boot_id, boot_id);
	return 0;
}

void journal_close(struct journal *journal)
{
	close_fd(&journal->dir);
	schema_free(&journal_schema, journal);
}

int journal_abandon(struct journal *journal, struct error *err)
{
	while (journal->changes.count)
		journal_forget(journal, 0);
	return journal_save(journal, err) ?: flock(journal->dir, LOCK_UN);
}

int journal_add(struct journal *journal, enum change_kind kind, const char *path, const char *value,
		struct error *err)
{
	if (!is_utf8(path))
		return error_set(err, STATUS_ERROR, "cannot journal %s: it is not UTF-8", path);
	*list_add(&journal->changes) =
		(struct change){ kind, xstrdup(path), value ? xstrdup(value) : NULL };
	return journal_save(journal, err);
}
