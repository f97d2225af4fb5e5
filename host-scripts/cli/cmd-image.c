// SPDX-License-Identifier: MIT
/* kvmpress image. */
#include <fcntl.h>
#include <libgen.h>

#include "cli/arguments.h"
#include "common/shared-path.h"
#include "kernelfs/requirements.h"
#include "launch/setup.h"
#include "support/interrupt.h"

/* Before the minutes that the images may take. */
static int check_export(const char *path, struct error *err)
{
	auto_free char *copy = xstrdup(path);

	if (shared_path_check(path, err))
		return error_wrap(err, "--export");
	if (!faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW))
		return error_usage(err, "--export: %s exists already; name a new file", path);
	if (access(dirname(copy), W_OK | X_OK))
		return error_sys_as(err, STATUS_USAGE, "--export: cannot create %s", path);
	return 0;
}

static int build(const struct image_order *order, struct images *images, struct progress *progress,
		 struct error *err)
{
	if ((order->export_to && check_export(order->export_to, err)) ||
	    (!order->bundle && requirements_check(NEEDED_BY_IMAGES, order->arch, err)))
		return -1;
	return images_prepare(images, order, progress, err);
}

static void print_image(const char *whose, const struct image *image)
{
	if (image->initrd)
		printf("%s-kernel %s\n%s-image %s\n", whose, image->kernel, whose, image->initrd);
}

static int image(struct arguments *arguments, struct error *err)
{
	auto_setup struct setup *setup = setup_load(&arguments->spec, err);
	struct progress progress;
	struct images images = {};
	int result;

	progress_init(&progress);
	interrupt_catch();
	result = setup ? build(&setup->order, &images, &progress, err) : -1;
	progress_end(&progress);
	if (!result) {
		print_image("guest", &images.guest);
		print_image("lab", &images.lab);
		if (arguments->spec.export_to)
			printf("bundle %s\n", arguments->spec.export_to);
	}
	images_free(&images);
	return result;
}

const struct command image_command = {
	.name = "image",
	.summary = "Fetch the kernels and build the images, so that a run needs no network",
	.example = "kvmpress image --arch ppc64le --export power9.tar",
	.words = A_SCENARIO,
	.flags = FLAGS_WHERE "kernel export",
	.run = image,
};
