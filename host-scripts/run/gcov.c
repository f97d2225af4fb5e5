// SPDX-License-Identifier: MIT
/* Copies each gcov/ROOT/mm/age.gcda in debugfs to gcov/mm#age.gcda in the result. */
#include "run/gcov.h"

#include <dirent.h>

#include "common/file.h"
#include "common/units.h"

#define MOST_BYTES (64 * MIB)
#define MOST_READS 4

/*
 * A function that another CPU is in the middle of has counts that do not add up, so two readings
 * should agree. They never do for code that the reading itself runs.
 */
static int read_settled(int dir, const char *name, struct text *bytes)
{
	for (int i = 0; i < MOST_READS; i++) {
		auto_text struct text before = *bytes;

		*bytes = (struct text){};
		if (file_load(dir, name, MOST_BYTES, bytes))
			return -1;
		if (before.length == bytes->length &&
		    !memcmp(text_str(&before), text_str(bytes), before.length))
			break;
		usleep(1000);
	}
	return 0;
}

static int save_file(struct record *record, int dir, const char *name, const char *path,
		     struct error *err)
{
	auto_text struct text bytes = {};

	if (read_settled(dir, name, &bytes))
		return error_sys(err, "cannot read %s", path);
	for (size_t at = 0; at < bytes.length; at += RECORD_CHUNK)
		record_append_bytes(record, path, bytes.data + at,
				    MIN(bytes.length - at, RECORD_CHUNK));
	progress_tick(&record->progress);
	return record_check(record, err);
}

/* NOLINTNEXTLINE(misc-no-recursion): it is as deep as the kernel's source */
static int save_folder(struct record *record, int parent, const char *name, const char *prefix,
		       size_t *files, struct error *err)
{
	DIR *folder = fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
	int result = 0;

	if (!folder)
		return error_sys(err, "cannot list %s in debugfs", name);
	for (struct dirent *entry; !result && (entry = readdir(folder));) {
		bool below = entry->d_type == DT_DIR && *entry->d_name != '.';
		auto_free char *path = xasprintf("%s%s%s", prefix, entry->d_name, below ? "#" : "");

		if (below) {
			result =
				save_folder(record, dirfd(folder), entry->d_name, path, files, err);
		} else if (entry->d_type == DT_REG) {
			result = save_file(record, dirfd(folder), entry->d_name, path, err);
			++*files;
		}
	}
	closedir(folder);
	return result;
}

int gcov_save(struct record *record, int debugfs, const char *root, struct error *err)
{
	auto_free char *folder = xasprintf("gcov%s", root);
	size_t files = 0;

	progress_step(&record->progress, "reading gcov's counters");
	if (save_folder(record, debugfs, folder, GCOV_FOLDER "/", &files, err))
		return error_wrap(err, "gcov's counters");
	record->result.gcov_files = number_count(files);
	return 0;
}
