/* SPDX-License-Identifier: MIT */
/* Helpers that read, write and remove files and folders. */
#ifndef COMMON_FILE_H
#define COMMON_FILE_H

#include <fcntl.h>
#include <sys/stat.h>

#include "common/error.h"
#include "common/text.h"

/* These take a folder's descriptor or AT_FDCWD, as openat() does. */

/* Appends the file to @text. Returns 0 or -1 with errno, which is EFBIG past @limit bytes. */
int file_load(int dir, const char *path, size_t limit, struct text *text);
/* Returns a kernel file's content without white space at the ends, or NULL with errno. */
char *file_read(int dir, const char *path);
bool file_read_number(int dir, const char *path, uint64_t *number);
/* Writes to a file that exists, such as a setting in sysfs. */
int file_write(int dir, const char *path, const char *value, struct error *err);
#define DRAFT_SUFFIX ".new"

/* After a crash, @name holds all of the old content or all of the new, and a draft may be left. */
int file_replace(int dir, const char *name, const char *content, mode_t mode, struct error *err);

/* Returns "a/c" for "a/./b/../c", without looking at any file. */
char *path_collapse(const char *path);

/* Like mkdir -p, with shared_path_check() at each step. */
int make_folders(const char *path, mode_t mode, struct error *err);

/* Like rm -rf, within one file system. Returns 0 or -1 with errno. */
int remove_tree(const char *path);

/* Allows as many open files as the hard limit does. */
void raise_file_limit(void);

/* Returns 0 or -1 with errno. */
int write_all(int fd, const void *bytes, size_t count);

#endif
