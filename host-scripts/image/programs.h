/* SPDX-License-Identifier: MIT */
/*
 * The programs that go into images. For this machine's architecture they are its own. For another,
 * they are Debian's, and ours are cross-built.
 */
#ifndef IMAGE_PROGRAMS_H
#define IMAGE_PROGRAMS_H

#include "arch/arch.h"
#include "support/progress.h"

struct programs {
	const struct arch *arch;
	char *sysroot; /* "/" for this machine's own */
	char *build;   /* our cross-built programs, or NULL */
};

/* Fetches and builds what is missing. Free @programs after a failure too. */
int programs_prepare(struct programs *programs, const struct arch *arch, struct progress *progress,
		     struct error *err);
void programs_free(struct programs *programs);

/* Each returns a path, or NULL. @package is NULL for a program of our own. */
char *programs_find(const struct programs *programs, const char *name, const char *package,
		    struct error *err);
/* A file of the firmware that the program at @qemu would load. */
char *programs_find_firmware(const struct programs *programs, const char *qemu, const char *name,
			     struct error *err);

#endif
