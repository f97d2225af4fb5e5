/* SPDX-License-Identifier: MIT */
/* What a guest and the lab boot from. Both come from the cache unless an input has changed. */
#ifndef IMAGE_IMAGE_H
#define IMAGE_IMAGE_H

#include "image/bundle.h"
#include "plan/emulator-choice.h"
#include "plan/qemu-command.h"

/* Where the lab has its guests' image. */
#define LAB_BUNDLE "/bundle"

struct image_order {
	const struct arch *arch;
	const struct scenario *scenario;
	const char *lab_kernel;	     /* as the user named it; NULL if there is no lab */
	const struct bundle *bundle; /* to take them from, or NULL */
	const char *export_to;	     /* a file for a new bundle, or NULL */
	struct emulator emulator;    /* runs the lab */
	/* For the lab; both may be NULL. */
	const struct strv *extra; /* more arguments for pack-image */
	bool shell;		  /* the lab gets tools, and the built-in scenarios */
};

struct images {
	struct image guest, lab;
};

/* The set of enum requirement_scope that it takes to get @order's images and to start QEMU. */
unsigned int images_requirements(const struct image_order *order);
/* Free @images after a failure too. */
int images_prepare(struct images *images, const struct image_order *order,
		   struct progress *progress, struct error *err);
void images_free(struct images *images);

static inline struct boot_files image_files(const struct image *image)
{
	return (struct boot_files){ image->direct ?: image->kernel, image->initrd, image->debugger,
				    image->qemu };
}

#endif
