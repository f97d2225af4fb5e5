/* SPDX-License-Identifier: MIT */
/* From the way that a user names a kernel to its files. */
#ifndef KERNEL_KERNEL_H
#define KERNEL_KERNEL_H

#include "arch/arch.h"
#include "common/json.h"
#include "scenario/scenario.h"
#include "support/progress.h"

struct kernel {
	const char *name; /* an image, a build tree, a .deb, apt:VERSION or auto */
	char *image;
	char *bootable;		       /* the image, or a decompressed copy of it */
	char *direct;		       /* what QEMU can boot faster, or NULL */
	char *tree, *modules, *config; /* each may be NULL */
	char release[RELEASE_SIZE];
};

/* Whether it has to be fetched or unpacked. */
bool kernel_is_package(const char *name);
/* As much as can be told without a download. Fails with STATUS_USAGE. */
int kernel_check(const char *name, const struct arch *arch, struct error *err);
/* Downloads or unpacks it if need be. Free @kernel after a failure too. */
int kernel_find(struct kernel *kernel, const char *name, const struct arch *arch,
		struct progress *progress, struct error *err);
/* Sets @kernel->direct, if it is an apt: kernel that can boot without its decompressor. */
int kernel_skip_decompressor(struct kernel *kernel, const struct arch *arch, struct error *err);
/* What tells two builds of one release apart. */
json_t *kernel_describe(const struct kernel *kernel);
void kernel_free(struct kernel *kernel);

/*
 * @config is the text of a .config, and @files says whether some phase there needs a file system.
 * Each fails with STATUS_SKIP, and names all that is missing.
 */
int kconfig_check_guest(const char *config, bool files, struct error *err);
int kconfig_check_lab(const char *config, bool files, const struct arch *arch,
		      const struct scenario *scenario, struct error *err);

#endif
