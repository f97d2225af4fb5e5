// SPDX-License-Identifier: MIT
#include "cli/command.h"
#include "host/needs.h"
#include "support/interrupt.h"
#include "vm/lab.h"

static int build(const struct input *input, struct lab *lab, struct progress *progress,
		 struct error *err)
{
	const char *guest_kernel = input->scenario.guest.kernel;
	const struct image_order order = { .arch = input->arch,
					   .kernel =
						   input->native ? guest_kernel : input->lab_kernel,
					   .progress = progress };

	if (needs_check(NEEDED_BY_IMAGES | (input->native ? 0 : NEEDED_BY_LAB), input->arch, err))
		return -1;
	return input->native ? image_for_guest(&lab->guest, &order, err) :
			       lab_prepare(lab, &order, guest_kernel, err);
}

static void print_image(const char *whose, const struct image *image)
{
	if (image->initrd)
		printf("%s-kernel %s\n%s-image %s\n", whose, image->kernel, whose, image->initrd);
}

static int image(const struct arguments *arguments, struct error *err)
{
	struct progress progress;
	struct lab lab = {};
	struct input input;
	int result;

	progress_init(&progress, -1);
	interrupt_catch();
	result = input_load(&input, arguments, err) ?: build(&input, &lab, &progress, err);
	progress_end(&progress);
	if (!result) {
		print_image("guest", &lab.guest);
		print_image("lab", &lab.image);
	}
	lab_free(&lab);
	scenario_free(&input.scenario);
	return result;
}

const struct command image_command = {
	.name = "image",
	.summary = "Fetch the kernels and build the images, so that a run needs no network",
	.example = "kvmpress image --kernel apt:6.1",
	.options = OPTION_SCENARIO | OPTIONS_WHERE | OPTION_SET,
	.run = image,
};
