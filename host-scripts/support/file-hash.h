/* SPDX-License-Identifier: MIT */
/* The SHA-256 of a file. It is read again only if it may have been written since. */
#ifndef SUPPORT_FILE_HASH_H
#define SUPPORT_FILE_HASH_H

#include "common/error.h"
#include "support/progress.h"

#define SHA256_LENGTH 64

/* In hex, or NULL. With @progress, the file may be as large as a disk. */
char *file_hash(const char *path, struct progress *progress, struct error *err);
/* The same for a small file. NULL if it cannot be read. */
char *file_sha256(const char *path);

#endif
