/* SPDX-License-Identifier: MIT */
/* The description of the host in a result. */
#ifndef KERNELFS_HOST_DESCRIPTION_H
#define KERNELFS_HOST_DESCRIPTION_H

#include "common/json.h"
#include "kernelfs/facts.h"

/* The "host" of a result: the machine and its settings as they are now. */
json_t *host_describe(const struct facts *facts);
/* Where the running kernel's configuration should be. It may be gzipped, or missing. */
char *host_config_path(const char *release);
/* Adds each file in @folder that matches @pattern, under its path from there. */
void host_add_files(json_t *files, const char *folder, const char *pattern);

/* Finds the build id in the kernel's ELF notes. Returns it in hex, or NULL. */
char *notes_build_id(const char *notes, size_t size);

#endif
