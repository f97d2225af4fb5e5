/* SPDX-License-Identifier: MIT */
/* What a guest and the lab boot from. Both come from the cache unless an input has changed. */
#ifndef VM_IMAGE_H
#define VM_IMAGE_H

#include "plan/qemu.h"
#include "support/progress.h"

/* Set inside the lab, where the guest's image is ready-made. It holds that image's "about". */
#define GUEST_IMAGE_VARIABLE "KVMPRESS_GUEST_IMAGE"

struct image {
	char *kernel, *initrd;
	json_t *about; /* for the result */
};

struct image_order {
	const struct arch *arch;
	const char *kernel; /* as the user named it */
	struct progress *progress;
	/* For the lab only; both may be NULL. */
	const struct strv *extra; /* more arguments for pack-image */
	const char *extra_modules;
};

/* Free @image after a failure too. */
int image_for_guest(struct image *image, const struct image_order *order, struct error *err);
int image_for_lab(struct image *image, const struct image_order *order, const struct image *guest,
		  struct error *err);
void image_free(struct image *image);

static inline bool image_is_ready_made(void)
{
	return getenv(GUEST_IMAGE_VARIABLE);
}

static inline struct boot_files image_files(const struct image *image)
{
	return (struct boot_files){ image->kernel, image->initrd };
}

#endif
