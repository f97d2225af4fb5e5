/* SPDX-License-Identifier: MIT */
/*
 * Images that were made elsewhere: a folder with bundle.json, and WHOSE-kernel and WHOSE-image for
 * "guest" and perhaps "lab". The lab gets its guests' image as one too.
 */
#ifndef IMAGE_BUNDLE_H
#define IMAGE_BUNDLE_H

#include "common/json.h"
#include "image/programs.h"

/* Stands for --image. */
#define BUNDLE_VARIABLE "KVMPRESS_IMAGE"
#define BUNDLE_MANIFEST "bundle.json"

struct image {
	char *kernel, *initrd;
	char *direct;	      /* the same kernel in a form that boots faster, or NULL */
	char *tree;	      /* in which its kernel was built, or NULL */
	char *qemu;	      /* for the lab's, the program that boots it */
	const char *debugger; /* the socket on which it is to wait for one, or NULL */
	json_t *about;	      /* for the result */
};

struct bundle {
	char *folder;
	const struct arch *arch;
	json_t *manifest;
};

/* @path is a folder, or an archive to unpack into the cache. Free @bundle after a failure too. */
int bundle_open(struct bundle *bundle, const char *path, struct error *err);
int bundle_take_image(const struct bundle *bundle, const char *whose, struct image *image,
		      struct error *err);
void bundle_free(struct bundle *bundle);
/* Fails, as @what would need other images. */
int bundle_refuse(const char *what, struct error *err);

/* The text of bundle.json. @lab may have no image. */
char *bundle_manifest(const struct arch *arch, const struct image *guest, const struct image *lab);
/* Writes an archive of the images, and of the launcher with its libraries. */
int bundle_export(const char *path, const struct programs *programs, const struct image *guest,
		  const struct image *lab, struct progress *progress, struct error *err);

#endif
