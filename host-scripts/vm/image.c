// SPDX-License-Identifier: MIT
#include "vm/image.h"

#include "common/file.h"
#include "plan/kconfig.h"
#include "plan/micro.h"
#include "support/tool.h"
#include "vm/kernel.h"

#define AGENT_MODULES "virtio_pci virtio_console"
/* They make the boot slower, so only an image that may meet such a disk gets them. */
#define SCRATCH_MODULES "virtio_blk crc32c_generic ext4"
#define DISK_MODULES SCRATCH_MODULES " xfs"

struct packer {
	const struct image_order *order;
	struct programs programs;
	struct strv args;	    /* for pack-image */
	struct strv users_programs; /* their paths in the image */
	struct progress *progress;
	struct error *err;
};

/* Takes over @file, which is NULL if looking for it failed. */
static int add(struct packer *packer, const char *kind, char *file, const char *folder,
	       const char *name)
{
	auto_free char *owned = file;

	if (!file)
		return -1;
	strv_add_all(&packer->args, kind, file);
	strv_addf(&packer->args, "%s%s", folder, name);
	return 0;
}

static int add_own(struct packer *packer, const char *program)
{
	return add(packer, "--program", programs_find_own(&packer->programs, program, packer->err),
		   "bin/", program);
}

static int add_installed(struct packer *packer, const char *program, const char *package)
{
	return add(packer, "--program",
		   programs_find(&packer->programs, program, package, packer->err), "bin/",
		   program);
}

/* A bundle must serve any scenario. */
static unsigned int needs_of(const struct packer *packer, bool on_host)
{
	return packer->order->export_to ? ~0U : scenario_needs(packer->order->scenario, on_host);
}

static int add_users_programs(struct packer *packer, bool on_host)
{
	for_each_written_phase(phase, packer->order->scenario) {
		auto_strv struct strv argv = {};
		auto_free char *path = NULL;

		strv_split(&argv, phase->exec, packer->err);
		if (!argv.count || phase_is_on_host(phase) != on_host)
			continue;
		path = phase_program_path(phase, argv.items[0]);
		strv_add(&packer->users_programs, path);
		if (add(packer, "--program",
			tool_require(argv.items[0], argv.items[0], packer->err), "", path + 1))
			return -1;
	}
	return 0;
}

static int add_micro(struct packer *packer, bool on_host)
{
	unsigned int needs = needs_of(packer, on_host);

	if ((needs & HAS_MICRO) &&
	    (add_own(packer, "kvmpress-micro") || (on_host && add_own(packer, "kvmpress-init"))))
		return -1;
	if ((needs & HAS_FILES) &&
	    (add_installed(packer, "mke2fs", "e2fsprogs") || add_installed(packer, "sh", "dash") ||
	     add_installed(packer, "true", "coreutils")))
		return -1;
	return add_users_programs(packer, on_host);
}

static int begin(struct packer *packer, const char *whose, const char *kernel)
{
	auto_free char *release = xasprintf("%s/etc/os-release", packer->programs.sysroot);

	progress_step(packer->progress, "preparing the %s's image, with the kernel %s", whose,
		      kernel);
	strv_free(&packer->args);
	strv_free(&packer->users_programs);
	strv_add(&packer->args, packer->programs.sysroot);
	if (!access(release, R_OK))
		strv_add_all(&packer->args, "--file", release, "etc/os-release");
	return add(packer, "--program",
		   programs_find_own(&packer->programs, "kvmpress-init", packer->err), "", "init");
}

static int pack(struct packer *packer, struct image *image, const struct kernel *kernel,
		const char *modules)
{
	struct error *err = packer->err;
	const char *name;

	if (kernel->modules)
		strv_add_all(&packer->args, "--modules", kernel->modules, modules);
	image->initrd =
		tool_fill_cache("pack-image", "images", &packer->args, packer->progress, err);
	if (!image->initrd)
		return err->status == STATUS_INTERRUPTED ? -1 :
							   error_wrap(err, "cannot pack an image");
	name = basename(image->initrd);
	image->kernel = xstrdup(kernel->image);
	image->about = kernel_describe(kernel);
	json_object_set_new(image->about, "initrd_id", json_stringn(name, strcspn(name, ".")));
	if (packer->users_programs.count)
		json_object_set_new(image->about, "programs",
				    json_from_strv(&packer->users_programs));
	return 0;
}

static int check_config(const struct packer *packer, const struct kernel *kernel, bool lab)
{
	auto_free char *config = kernel->config ? file_read(AT_FDCWD, kernel->config) : NULL;
	const struct image_order *order = packer->order;

	if (config && (lab ? kconfig_check_lab(config, order->arch, order->scenario, packer->err) :
			     kconfig_check_guest(config, order->scenario, packer->err)))
		return error_wrap(packer->err, "%s", kernel->name);
	return 0;
}

static int finish(struct packer *packer, struct image *image, bool lab, const char *modules)
{
	const struct image_order *order = packer->order;
	const char *name = lab ? order->lab_kernel : order->scenario->guest.kernel;
	struct kernel kernel;
	int result = kernel_find(&kernel, name, order->arch, packer->progress, packer->err) ||
		     check_config(packer, &kernel, lab) || pack(packer, image, &kernel, modules);

	kernel_free(&kernel);
	return -result;
}

static int pack_guest(struct packer *packer, struct image *image)
{
	const struct scenario *scenario = packer->order->scenario;
	bool disk = *scenario->guest.disk || packer->order->export_to;
	unsigned int needs = needs_of(packer, false);

	if (begin(packer, "guest", scenario->guest.kernel) || add_micro(packer, false))
		return -1;
	if ((needs & HAS_LOAD) &&
	    (add_own(packer, "kvmpress-load") || add_installed(packer, "memcached", "memcached")))
		return -1;
	return finish(packer, image, false,
		      disk		? AGENT_MODULES " " DISK_MODULES :
		      needs & HAS_FILES ? AGENT_MODULES " " SCRATCH_MODULES :
					  AGENT_MODULES);
}

/* QEMU looks for its firmware in ../share/qemu from its own folder, or in /usr/share/qemu. */
static int add_qemu(struct packer *packer)
{
	const struct arch *arch = packer->order->arch;
	const char *own = packer->order->scenario->host.qemu;
	auto_free char *qemu = *own ? process_find(own) :
				      programs_find(&packer->programs, arch->qemu,
						    arch->qemu_package, packer->err);

	if (!qemu)
		return *own ? error_usage(packer->err, "host.qemu: %s is gone", own) : -1;
	for (const char *const *name = arch->guest.firmware; *name; name++)
		if (add(packer, "--file",
			programs_find_firmware(&packer->programs, qemu, *name, packer->err),
			"share/qemu/", *name))
			return -1;
	return add(packer, "--program", xstrdup(qemu), "bin/", arch->qemu);
}

static int add_probe_command(struct packer *packer)
{
	auto_strv struct strv argv = {};

	strv_split(&argv, packer->order->scenario->probe.command, packer->err);
	if (!argv.count)
		return 0;
	return add(packer, "--program", tool_require(argv.items[0], argv.items[0], packer->err),
		   &LAB_PROBE_FOLDER[1], basename(argv.items[0]));
}

static int pack_lab(struct packer *packer, struct images *images)
{
	const struct image_order *order = packer->order;
	auto_free char *modules =
		xasprintf(AGENT_MODULES " virtio_blk %s %s %s %s", order->arch->lab.kvm_modules,
			  lab_uses_kvm(order->scenario) ? "kvm_intel" : "",
			  needs_of(packer, true) & HAS_FILES ? SCRATCH_MODULES : "",
			  order->extra_modules ?: "");

	if (begin(packer, "lab", order->lab_kernel) || add_own(packer, "kvmpress") ||
	    (images->guest.initrd && add_qemu(packer)) || add_probe_command(packer) ||
	    add_micro(packer, true))
		return -1;
	if (images->guest.initrd)
		strv_add_all(&packer->args, "--file", images->guest.kernel,
			     &(LAB_BUNDLE "/guest-kernel")[1], "--file", images->guest.initrd,
			     &(LAB_BUNDLE "/guest-image")[1]);
	if (order->extra)
		strv_concat(&packer->args, order->extra);
	return finish(packer, &images->lab, true, modules);
}

static int pack_all(struct packer *packer, struct images *images)
{
	const struct image_order *order = packer->order;

	if (programs_prepare(&packer->programs, order->arch, packer->progress, packer->err) ||
	    (needs_of(packer, false) && pack_guest(packer, &images->guest)) ||
	    (order->lab_kernel && pack_lab(packer, images)))
		return -1;
	if (!order->export_to)
		return 0;
	return bundle_export(order->export_to, &packer->programs, &images->guest, &images->lab,
			     packer->progress, packer->err);
}

int images_prepare(struct images *images, const struct image_order *order,
		   struct progress *progress, struct error *err)
{
	struct packer packer = { .order = order, .progress = progress, .err = err };
	int result;

	*images = (struct images){};
	if (order->bundle) {
		if (order->scenario->guest.count &&
		    bundle_take_image(order->bundle, "guest", &images->guest, err))
			return -1;
		return order->lab_kernel ?
			       bundle_take_image(order->bundle, "lab", &images->lab, err) :
			       0;
	}
	result = pack_all(&packer, images);
	programs_free(&packer.programs);
	strv_free(&packer.args);
	strv_free(&packer.users_programs);
	return result;
}

static void image_free(struct image *image)
{
	free(image->kernel);
	free(image->initrd);
	json_decref(image->about);
}

void images_free(struct images *images)
{
	image_free(&images->guest);
	image_free(&images->lab);
	*images = (struct images){};
}
