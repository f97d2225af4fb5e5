/* SPDX-License-Identifier: MIT */
/* A result's folder. docs/results.md describes its files. */
#ifndef RESULT_FOLDER_H
#define RESULT_FOLDER_H

#include "common/json.h"
#include "common/text.h"

enum log_file {
	FILE_PLAN,
	FILE_SCENARIO,
	FILE_SERIES,
	FILE_PROGRESS,
	FILE_KERNEL,
	FILE_LAB_CONSOLE,
	FILE_HOST_OUTPUT,
	LOG_FILES
};

struct folder {
	char *path;
	int dir;      /* -1 until it is created */
	int relay_fd; /* inside the lab, the launcher outside keeps the files; else -1 */
	struct text early[LOG_FILES]; /* what came before it was created */
	int reserve;		      /* a file without a name, or -1 */
	bool failed;
	struct error err;
};

/* Checks that @path is new or empty, and creates nothing. NULL means a name from the time. */
int folder_init(struct folder *folder, const char *path, int relay_fd, struct error *err);
/* That name. */
char *folder_default_path(void);
/* Does nothing the second time. */
int folder_create(struct folder *folder, struct error *err);
void folder_free(struct folder *folder);
/* Tries to hold @size of the disk, so that the last result fits on a full one. 0 frees it. */
void folder_reserve(struct folder *folder, size_t size);

/* A failure is kept for folder_check(), so that the many callers need not handle it. */
void folder_append(struct folder *folder, enum log_file file, const char *text);
/* Only once the folder is created. */
void folder_append_console(struct folder *folder, size_t guest, const char *text);
int folder_check(const struct folder *folder, struct error *err);

/* Appends what a launcher inside the lab relayed. Returns whether @message was of that kind. */
bool folder_replay(struct folder *folder, const json_t *message);

#endif
