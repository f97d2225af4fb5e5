// SPDX-License-Identifier: MIT
/* Hashes the kernels, images and other files that a run would read. */
#include "campaign/inputs.h"

#include <glob.h>

#include "kernel/kernel.h"
#include "kernelfs/requirements.h"
#include "launch/setup.h"
#include "scenario/user-programs.h"
#include "support/file-hash.h"

#define PREFIX "sha256 "
#define WHAT_OFFSET (strlen(PREFIX) + SHA256_LENGTH + 1)

struct listing {
	const struct setup *setup;
	struct strv *lines;
	struct progress progress;
	struct error *err;
};

/* @path may be NULL, or no regular file. That is for the run to report, if it matters. */
static int add(struct listing *listing, const char *path, const char *what, const char *name)
{
	auto_free char *hash = NULL, *line = NULL;
	struct stat status;

	if (!path || stat(path, &status) || !S_ISREG(status.st_mode))
		return 0;
	hash = file_hash(path, &listing->progress, listing->err);
	if (!hash)
		return -1;
	line = make_one_line(xasprintf(PREFIX "%s %s %s", hash, what, name));
	if (!strv_contains(listing->lines, line))
		strv_add(listing->lines, line);
	return 0;
}

static int add_program(struct listing *listing, const char *name)
{
	auto_free char *path = *name ? process_find(name) : NULL;

	return add(listing, path, "the program", name);
}

static int add_guest_kernel(struct listing *listing)
{
	const struct setup *setup = listing->setup;
	const char *name = setup->scenario.guest.kernel;
	struct kernel kernel = {};
	int result;

	if (setup->order.bundle || access(name, F_OK))
		return 0;
	result = kernel_find(&kernel, name, setup->order.arch, &listing->progress, listing->err) ?:
			 add(listing, kernel.image, "the guests' kernel", name);
	kernel_free(&kernel);
	return result;
}

static int add_named(struct listing *listing)
{
	const struct scenario *scenario = &listing->setup->scenario;
	auto_programs user_program_list programs = {};

	user_programs_list(&programs, scenario);
	list_for_each(program, &programs)
		if (program->is_data ? add(listing, *user_program_name(program), "the trace",
					   *user_program_name(program)) :
				       add_program(listing, *user_program_name(program)))
			return -1;
	return add_guest_kernel(listing) || add_program(listing, scenario->host.qemu) ||
	       (strchr(scenario->lab.qemu, '/') && add_program(listing, scenario->lab.qemu)) ||
	       add(listing, scenario->guest.disk, "the disk", scenario->guest.disk) ||
	       add(listing, scenario->lab.disk, "the disk", scenario->lab.disk);
}

/* The image has the kernel's modules, the guests' image and kvmpress itself. */
static int add_lab(struct listing *listing)
{
	const struct image_order *order = &listing->setup->order;
	const char *name = *order->lab_kernel ? order->lab_kernel : "of the bundle";
	struct images images = {};
	int result = requirements_check(images_requirements(order), order->arch, listing->err) ||
		     images_prepare(&images, order, &listing->progress, listing->err) ||
		     add_program(listing, images.lab.qemu) ||
		     add(listing, images.lab.kernel, "the kernel", name) ||
		     add(listing, images.lab.initrd,
			 "a module or program that goes with the kernel", name);

	images_free(&images);
	return result;
}

static int add_kvm_modules(struct listing *listing, const char *release)
{
	auto_free char *pattern = xasprintf("/lib/modules/%s/kernel/arch/*/kvm/*.ko*", release);
	glob_t found = {};
	int result = 0;

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; !result && i < found.gl_pathc; i++)
		result = add(listing, found.gl_pathv[i], "the module", found.gl_pathv[i]);
	globfree(&found);
	return result;
}

/* For ab --kexec. */
static int add_installed(struct listing *listing)
{
	const char *name = listing->setup->spec->kernel;
	struct kernel kernel;
	int result = kernel_find(&kernel, name, listing->setup->order.arch, NULL, listing->err) ||
		     add(listing, kernel.image, "the kernel", name) ||
		     add_kvm_modules(listing, kernel.release);

	kernel_free(&kernel);
	return result;
}

/* The notes have the build id. */
static int add_running(struct listing *listing)
{
	return add(listing, "/proc/version", "the running kernel's", "version") ||
	       add(listing, "/sys/kernel/notes", "the running kernel's", "build id");
}

static int add_all(struct listing *listing)
{
	const struct run_spec *spec = listing->setup->spec;

	if (add_named(listing))
		return -1;
	if (!spec->native)
		return add_lab(listing);
	return spec->kernel ? add_installed(listing) : add_running(listing);
}

static int list_with(int (*add_some)(struct listing *listing), const struct run_spec *spec,
		     struct strv *lines, struct error *err)
{
	auto_setup struct setup *setup = setup_load(spec, err);
	struct listing listing = { setup, lines, .err = err };
	bool failed;

	progress_init(&listing.progress);
	failed = !setup || add_some(&listing);
	progress_end(&listing.progress);
	return -failed;
}

int inputs_list(const struct run_spec *spec, struct strv *lines, struct error *err)
{
	return list_with(add_all, spec, lines, err);
}

int inputs_list_named(const struct run_spec *spec, struct strv *lines, struct error *err)
{
	return list_with(add_named, spec, lines, err);
}

/* With the blank before it and the newline after it. NULL if @line is no input's. */
static char *what_of(const char *line)
{
	size_t length = strcspn(line, "\n");

	if (!skip_prefix(line, PREFIX) || length <= WHAT_OFFSET)
		return NULL;
	return xasprintf(" %.*s\n", (int)(length - WHAT_OFFSET), line + WHAT_OFFSET);
}

char *inputs_find_changed(const char *before, const char *now)
{
	for_each_line(line, now) {
		auto_free char *whole = xasprintf("%.*s\n", (int)strcspn(line, "\n"), line);
		auto_free char *what = what_of(line);

		if (what && strstr(before, what) && !strstr(before, whole))
			return trim(xstrdup(what));
	}
	return NULL;
}
