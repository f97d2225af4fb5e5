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

/*
 * @functions are "FILE:FUNCTION". For each, adds a line to @places with every point at which it is
 * entered, inlined or not, as kprobes take them. The line is empty if the kernel has no such code.
 */
int symbols_list_entries(const char *vmlinux, const struct strv *functions, struct strv *places,
			 struct progress *progress, struct error *err);

#endif
