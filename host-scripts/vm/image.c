// SPDX-License-Identifier: MIT
#include "vm/image.h"

#include "common/text.h"
#include "support/paths.h"
#include "support/tool.h"
#include "vm/kernel.h"

#define AGENT_MODULES "virtio_pci virtio_console"
#define READY_MADE_KERNEL "/guest/kernel"
#define READY_MADE_INITRD "/guest/initrd"

static int add_own(struct strv *contents, const char *program, const char *path, struct error *err)
{
	auto_free char *file = path_of_own(program, err);

	if (file)
		strv_add_all(contents, "--program", file, path);
	return file ? 0 : -1;
}

static int add_installed(struct strv *contents, const char *program, const char *package,
			 struct error *err)
{
	auto_free char *file = tool_require(program, package, err);
	auto_free char *path = xasprintf("bin/%s", program);

	if (file)
		strv_add_all(contents, "--program", file, path);
	return file ? 0 : -1;
}

static char *find_firmware(const char *folders, const char *name)
{
	for_each_line(folder, folders) {
		char *path = xasprintf("%.*s/%s", (int)strcspn(folder, "\n"), folder, name);

		if (!access(path, R_OK))
			return path;
		free(path);
	}
	return NULL;
}

/* QEMU looks for it in ../share/qemu, as seen from its own folder. */
static int add_firmware(struct strv *contents, const struct arch *arch, struct error *err)
{
	auto_strv struct strv argv = {};
	auto_free char *folders = NULL;

	strv_add_all(&argv, arch->qemu, "-L", "help");
	folders = tool_run(&argv, NULL, err);
	for (const char *const *name = arch->firmware; folders && *name; name++) {
		auto_free char *file = find_firmware(folders, *name);

		if (!file) {
			error_set(err, STATUS_SKIP, "QEMU's firmware %s is missing", *name);
			return error_fix(
				err, "sudo apt-get install --reinstall %s seabios qemu-system-data",
				arch->qemu_package);
		}
		strv_add_all(contents, "--file", file);
		strv_addf(contents, "share/qemu/%s", *name);
	}
	return folders ? 0 : -1;
}

static int pack(struct image *image, const struct kernel *kernel, const char *modules,
		const struct strv *contents, struct progress *progress, struct error *err)
{
	auto_free char *script = path_of_own("pack-image", err);
	auto_free char *cache = script ? path_in_cache("images", err) : NULL;
	auto_strv struct strv argv = {};

	if (!cache)
		return -1;
	strv_add_all(&argv, script, cache);
	if (add_own(&argv, "kvmpress-init", "init", err))
		return -1;
	if (!access("/etc/os-release", R_OK))
		strv_add_all(&argv, "--file", "/etc/os-release", "etc/os-release");
	if (kernel->modules)
		strv_add_all(&argv, "--modules", kernel->modules, modules);
	strv_concat(&argv, contents);
	image->initrd = tool_run(&argv, progress, err);
	if (!image->initrd)
		return err->status == STATUS_INTERRUPTED ? -1 :
							   error_wrap(err, "cannot pack an image");
	image->kernel = xstrdup(kernel->image);
	image->about = kernel_describe(kernel);
	json_object_set_new(
		image->about, "initrd_id",
		json_stringn(basename(image->initrd), strcspn(basename(image->initrd), ".")));
	return 0;
}

static int build(struct image *image, const struct image_order *order, const char *whose,
		 const char *modules, const struct strv *contents, struct error *err)
{
	struct kernel kernel;
	int result;

	progress_step(order->progress, "preparing the %s's image, with the kernel %s", whose,
		      order->kernel);
	result = kernel_find(&kernel, order->kernel, order->arch, order->progress, err) ?:
			 pack(image, &kernel, modules, contents, order->progress, err);
	kernel_free(&kernel);
	return result;
}

int image_for_guest(struct image *image, const struct image_order *order, struct error *err)
{
	const char *ready_made = getenv(GUEST_IMAGE_VARIABLE);
	auto_strv struct strv contents = {};

	*image = (struct image){};
	if (ready_made) {
		image->kernel = xstrdup(READY_MADE_KERNEL);
		image->initrd = xstrdup(READY_MADE_INITRD);
		image->about = json_loads(ready_made, 0, NULL) ?: json_object();
		return 0;
	}
	if (add_own(&contents, "kvmpress-load", "bin/kvmpress-load", err) ||
	    add_installed(&contents, "memcached", "memcached", err))
		return -1;
	return build(image, order, "guest", AGENT_MODULES, &contents, err);
}

int image_for_lab(struct image *image, const struct image_order *order, const struct image *guest,
		  struct error *err)
{
	const struct arch *arch = order->arch;
	auto_free char *modules = xasprintf(AGENT_MODULES " virtio_blk %s %s",
					    arch->lab_kvm_modules, order->extra_modules ?: "");
	auto_strv struct strv contents = {};

	*image = (struct image){};
	if (add_own(&contents, "kvmpress", "bin/kvmpress", err) ||
	    add_installed(&contents, arch->qemu, arch->qemu_package, err) ||
	    add_firmware(&contents, arch, err))
		return -1;
	strv_add_all(&contents, "--file", guest->kernel, &READY_MADE_KERNEL[1], "--file",
		     guest->initrd, &READY_MADE_INITRD[1]);
	if (order->extra)
		strv_concat(&contents, order->extra);
	return build(image, order, "lab", modules, &contents, err);
}

void image_free(struct image *image)
{
	free(image->kernel);
	free(image->initrd);
	json_decref(image->about);
	*image = (struct image){};
}
