/* SPDX-License-Identifier: MIT */
/* A swap file of our own. It is always a new file: nothing that exists is ever formatted. */
#ifndef HOST_SWAP_H
#define HOST_SWAP_H

#include "host/journal.h"

struct swap_plan {
	uint64_t needed;
	const char *folder; /* where to make a swap file, or NULL to use what there is */
	uint64_t file_size;
};

int swap_file_add(struct journal *journal, const char *folder, const char *name, uint64_t size,
		  struct error *err);
int swap_file_remove(const char *path, const char *unused, struct error *err);

#endif
