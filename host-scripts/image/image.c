// SPDX-License-Identifier: MIT
/* Chooses what goes into a guest's image and into the lab's, and has them packed. */
#include "image/image.h"

#include "common/file.h"
#include "kernel/kernel.h"
#include "kernelfs/requirements.h"
#include "scenario/scenario-file.h"
#include "scenario/user-programs.h"
#include "support/paths.h"
#include "support/tool.h"

#define AGENT_MODULES "virtio_pci virtio_console"
/* They make the boot slower, so only an image that may meet such a disk gets them. */
#define SCRATCH_MODULES "virtio_blk crc32c_generic ext4"
#define DISK_MODULES SCRATCH_MODULES " xfs"
/* A cloud image's fstab has its EFI partition too. */
#define ROOT_MODULES DISK_MODULES " vfat nls_cp437 nls_ascii nls_iso8859_1"

struct packer {
	const struct image_order *order;
	struct programs programs;
	struct strv args;	    /* for pack-image */
	bool files;		    /* its phases need a file system */
	struct strv users_programs; /* their paths in the image */
	struct progress *progress;
	struct error *err;
};

/* Takes over @file, which is NULL if looking for it failed. */
static int add(struct packer *packer, const char *kind, char *file, const char *folder,
	       const char *name)
{
	if (!file)
		return -1;
	strv_add_all(&packer->args, kind, file);
	strv_addf(&packer->args, "%s%s", folder, name);
	free(file);
	return 0;
}

/* It does no harm to add a program twice. */
static int add_program(struct packer *packer, const char *program, const char *package)
{
	auto_free char *path = xasprintf("bin/%s", program);

	if (strv_contains(&packer->args, path))
		return 0;
	return add(packer, "--program",
		   programs_find(&packer->programs, program, package, packer->err), "", path);
}

static int add_users_programs(struct packer *packer, bool on_host)
{
	auto_programs user_program_list programs = {};

	user_programs_list(&programs, packer->order->scenario);
	list_for_each(program, &programs) {
		const char *name = *user_program_name(program);

		if (program->on_host != on_host)
			continue;
		strv_add(&packer->users_programs, program->packed);
		if (program->is_data ?
			    add(packer, "--file", xasprintf("%s%s", *name == '/' ? "" : "./", name),
				"", program->packed + 1) :
			    add(packer, "--program", tool_require(name, name, packer->err), "",
				program->packed + 1))
			return -1;
	}
	return 0;
}

/* A bundle must serve any scenario. */
static int add_workloads(struct packer *packer, bool on_host)
{
	auto_contents struct contents contents = {};

	workloads_pack(&contents, packer->order->export_to ? NULL : packer->order->scenario,
		       on_host);
	packer->files = contents.files || (on_host && packer->order->scenario->lab.scratch);
	if (on_host && contents.own.count)
		strv_add(&contents.own, "kvmpress-init");
	if (packer->files)
		strv_add_all(&contents.installed, "mke2fs", "e2fsprogs");
	strv_for_each(program, &contents.own)
		if (add_program(packer, program, NULL))
			return -1;
	for (size_t i = 0; i < contents.installed.count; i += 2)
		if (add_program(packer, contents.installed.items[i],
				contents.installed.items[i + 1]))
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
		   programs_find(&packer->programs, "kvmpress-init", NULL, packer->err), "",
		   "init");
}

static int pack(struct packer *packer, struct image *image, const struct kernel *kernel,
		const char *modules)
{
	struct error *err = packer->err;
	const char *name;

	if (kernel->modules)
		strv_add_all(&packer->args, "--modules", kernel->modules, modules);
	image->initrd =
		tool_fill_cache("pack-image", "images", (const char *const *)packer->args.items,
				packer->progress, err);
	if (!image->initrd)
		return err->status == STATUS_INTERRUPTED ? -1 :
							   error_wrap(err, "cannot pack an image");
	name = basename(image->initrd);
	image->kernel = xstrdup(kernel->bootable);
	replace_string(&image->direct, kernel->direct);
	replace_string(&image->tree, kernel->tree);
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
	bool files = workloads_need_files(order->scenario, lab);

	if (!config ||
	    !(lab ? kconfig_check_lab(config, files, order->arch, order->scenario, packer->err) :
		    kconfig_check_guest(config, files, packer->err)))
		return 0;
	error_fix(packer->err, "build it again with that on; kvmpress build does so, from its %s",
		  order->arch->lab.fragment);
	return error_wrap(packer->err, "%s", kernel->name);
}

/*
 * Under the emulator, decompressing takes a quarter of a boot. But the plain kernel is five times
 * as large in a bundle, a counted lab must boot every kernel alike, and one with systemd stands in
 * for a real host.
 */
static bool boots_directly(const struct image_order *order)
{
	return order->lab_kernel && !order->export_to && !lab_uses_kvm(order->scenario) &&
	       !lab_is_counted(order->scenario) && !lab_has_systemd(order->scenario);
}

static int finish(struct packer *packer, struct image *image, bool lab, const char *modules)
{
	const struct image_order *order = packer->order;
	const char *name = lab ? order->lab_kernel : order->scenario->guest.kernel;
	struct kernel kernel;
	int result = kernel_find(&kernel, name, order->arch, packer->progress, packer->err) ||
		     check_config(packer, &kernel, lab) ||
		     (boots_directly(order) &&
		      kernel_skip_decompressor(&kernel, order->arch, packer->err)) ||
		     pack(packer, image, &kernel, modules);

	kernel_free(&kernel);
	return -result;
}

static int pack_guest(struct packer *packer, struct image *image)
{
	const struct scenario *scenario = packer->order->scenario;

	if (begin(packer, "guest", scenario->guest.kernel) || add_workloads(packer, false))
		return -1;
	if (*scenario->guest.disk || packer->order->export_to)
		return finish(packer, image, false, AGENT_MODULES " " DISK_MODULES);
	return finish(packer, image, false,
		      packer->files ? AGENT_MODULES " " SCRATCH_MODULES : AGENT_MODULES);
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
	for_each_entry(name, arch->guest.firmware)
		if (add(packer, "--file",
			programs_find_firmware(&packer->programs, qemu, name, packer->err),
			"share/qemu/", name))
			return -1;
	return add(packer, "--program", xstrdup(qemu), "bin/", arch->qemu);
}

static int add_shell(struct packer *packer)
{
	auto_free char *folder = path_of_own("scenarios", packer->err);
	auto_strv struct strv names = {};

	if (!folder || scenario_list_built_in(&names, packer->err))
		return -1;
	strv_for_each(name, &names) {
		auto_free char *file = xasprintf("%s.ini", name);

		add(packer, "--file", xasprintf("%s/%s", folder, file), "bin/scenarios/", file);
	}
	return add_program(packer, "busybox", "busybox");
}

static int add_systemd(struct packer *packer)
{
	return add(packer, "--file", path_of_own("furnish-root", packer->err), "", "furnish-root") ?:
		       add_program(packer, "busybox", "busybox");
}

static int pack_lab(struct packer *packer, struct images *images)
{
	const struct image_order *order = packer->order;
	const struct arch *arch = order->arch;
	bool nested = lab_uses_kvm(order->scenario) && arch->lab.nesting;
	bool systemd = lab_has_systemd(order->scenario);
	auto_free char *modules = NULL;

	if (begin(packer, "lab", order->lab_kernel) || add_program(packer, "kvmpress", NULL) ||
	    (images->guest.initrd && add_qemu(packer)) || add_workloads(packer, true) ||
	    (order->shell && add_shell(packer)) || (systemd && add_systemd(packer)))
		return -1;
	modules = xasprintf(AGENT_MODULES " virtio_blk zram %s %s %s",
			    nested ? arch->lab.nesting()->module : arch->lab.kvm_modules,
			    packer->files ? SCRATCH_MODULES : "", systemd ? ROOT_MODULES : "");
	if (images->guest.initrd)
		strv_add_all(&packer->args, "--file", image_files(&images->guest).kernel,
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
	    ((order->export_to || scenario_has_linux_guests(order->scenario)) &&
	     pack_guest(packer, &images->guest)) ||
	    (order->lab_kernel && pack_lab(packer, images)))
		return -1;
	if (!order->export_to)
		return 0;
	return bundle_export(order->export_to, &packer->programs, &images->guest, &images->lab,
			     packer->progress, packer->err);
}

/* A lab of this machine's architecture gives its guests a copy. */
static bool needs_installed_qemu(const struct image_order *order)
{
	bool guests = scenario_has_linux_guests(order->scenario) && !*order->scenario->host.qemu;
	struct error unknown;

	if (!order->lab_kernel)
		return guests;
	return streq(order->emulator.name, order->arch->qemu) ||
	       (guests && !order->bundle && order->arch == host_arch(&unknown));
}

unsigned int images_requirements(const struct image_order *order)
{
	if (!order->lab_kernel && !scenario_has_linux_guests(order->scenario))
		return 0;
	return (order->bundle ? 0 : NEEDED_BY_IMAGES) |
	       (needs_installed_qemu(order) ? NEEDS_QEMU : 0);
}

static int find_emulator(struct image *lab, const struct image_order *order,
			 struct progress *progress, struct error *err)
{
	const char *series = skip_prefix(order->emulator.name, EMULATOR_PREFIX);

	if (!series) {
		lab->qemu = xstrdup(order->emulator.name);
		return 0;
	}
	progress_step(progress, "preparing Debian's QEMU %s", series);
	lab->qemu = tool_fill_cache("fetch-qemu", "emulators",
				    STRINGS(order->arch->qemu_package, order->arch->qemu, series),
				    progress, err);
	if (lab->qemu)
		return 0;
	return err->status == STATUS_INTERRUPTED ?
		       -1 :
		       error_wrap(err, "lab.qemu: the lab needs %s", order->emulator.name);
}

int images_prepare(struct images *images, const struct image_order *order,
		   struct progress *progress, struct error *err)
{
	struct packer packer = { .order = order, .progress = progress, .err = err };
	const struct bundle *bundle = order->bundle;
	int result;

	*images = (struct images){};
	/* A bundle is for another machine, with its own QEMU. */
	if (order->lab_kernel && !order->export_to &&
	    find_emulator(&images->lab, order, progress, err))
		return -1;
	if (bundle) {
		if (scenario_has_linux_guests(order->scenario) &&
		    bundle_take_image(bundle, "guest", &images->guest, err))
			return -1;
		return order->lab_kernel ? bundle_take_image(bundle, "lab", &images->lab, err) : 0;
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
	free(image->direct);
	free(image->initrd);
	free(image->tree);
	free(image->qemu);
	json_decref(image->about);
}

void images_free(struct images *images)
{
	image_free(&images->guest);
	image_free(&images->lab);
	*images = (struct images){};
}
