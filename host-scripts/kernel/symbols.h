/* SPDX-License-Identifier: MIT */
/* What a kernel's debug information says. The program kvmpress-symbols reads it. */
#ifndef KERNEL_SYMBOLS_H
#define KERNEL_SYMBOLS_H

#include "common/strv.h"
#include "support/progress.h"

/*
 * Returns the vmlinux in the build tree @tree or, if that is NULL, the one installed for @release.
 */
char *symbols_find(const char *tree, const char *release);

/*
 * Adds the file and line to each of @lines that names a place as a trace does, if they are known.
 */
int symbols_annotate(const char *vmlinux, struct strv *lines, struct progress *progress,
		     struct error *err);

#endif
