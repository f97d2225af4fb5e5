/* SPDX-License-Identifier: MIT */
/* The running kernel's functions, by address. */
#ifndef KERNELFS_KALLSYMS_H
#define KERNELFS_KALLSYMS_H

#include "common/error.h"

struct kallsym {
	uint64_t address;
	const char *name; /* without what the compiler adds, such as ".isra.0" */
};

struct kallsyms {
	struct kallsym *functions; /* by address */
	size_t count;
	char *text;
};

/* Takes over @text, which is that of /proc/kallsyms. */
void kallsyms_parse(struct kallsyms *symbols, char *text);
void kallsyms_free(struct kallsyms *symbols);
/* The kernel is slow to list them, so they are read once and kept. Fails with STATUS_SKIP. */
const struct kallsyms *kallsyms_get(struct error *err);
/* The function that holds @address, or NULL. */
const struct kallsym *kallsyms_find(const struct kallsyms *symbols, uint64_t address);

#endif
