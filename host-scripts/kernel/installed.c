// SPDX-License-Identifier: MIT
/* Finds an installed kernel's initramfs, and checks that its modules are in place. */
#include "kernel/installed.h"

#include <sys/utsname.h>

#include "common/file.h"
#include "kernel/kernel.h"
#include "support/file-hash.h"
#include "support/paths.h"

#define INSTALL_IT "install it, as with make modules_install install, and give its image in /boot"

/* Those of Debian, Fedora and SUSE go by the release, and Arch's by the image's name. */
static char *find_initrd(const struct kernel *kernel)
{
	const char *name = skip_prefix(basename(kernel->image), "vmlinuz-") ?: kernel->release;

	return path_if_there("/boot/initrd.img-%s", kernel->release)		?:
		       path_if_there("/boot/initramfs-%s.img", kernel->release) ?:
		       path_if_there("/boot/initrd-%s", kernel->release)	?:
		       path_if_there("/boot/initramfs-%s.img", name);
}

/* The kernel by itself knows no UUID or label of a file system, and no LVM. */
static bool root_needs_initrd(const char *cmdline)
{
	const char *root = strstr(cmdline, "root=") ?: "",
		   *device = skip_prefix(root, "root=/dev/");

	return device ? device[strcspn(device, "/ ")] == '/' : !skip_prefix(root, "root=PARTUUID=");
}

static bool has_modules(const struct kernel *kernel)
{
	auto_free char *config = kernel->config ? file_read(AT_FDCWD, kernel->config) : NULL;
	auto_free char *modules = config ? keyed_string(config, "CONFIG_MODULES") : NULL;

	return !config || modules;
}

static int check(const struct kernel *kernel, const struct boot_entry *entry, const char *cmdline,
		 struct error *err)
{
	auto_free char *modules = path_if_there("/lib/modules/%s", kernel->release);

	if (!*kernel->release)
		error_usage(err, "its release cannot be told");
	else if (!modules && has_modules(kernel))
		error_usage(err, "this machine has no /lib/modules/%s", kernel->release);
	else if (!entry->initrd && root_needs_initrd(cmdline))
		error_usage(err, "/boot has no initramfs for %s, and this machine's root needs one",
			    kernel->release);
	else
		return 0;
	return error_fix(err, INSTALL_IT);
}

/* Both would load the same KVM module, and the comparison would be of nothing. */
static int check_twins(const boot_list *entries, const struct kernel *kernel, struct error *err)
{
	list_for_each(entry, entries) {
		auto_free char *one = NULL, *other = NULL;

		if (!streq(entry->release, kernel->release) || !has_modules(kernel))
			continue;
		one = file_sha256(entry->image);
		other = file_sha256(kernel->image);
		if (one && other && streq(one, other))
			continue;
		error_usage(err, "%s is also %s, so both would load the same modules", entry->image,
			    kernel->release);
		return error_fix(err, "give each a CONFIG_LOCALVERSION of its own");
	}
	return 0;
}

static int add(boot_list *entries, const char *name, const struct arch *arch, const char *cmdline,
	       struct error *err)
{
	struct kernel kernel = {};
	int result;

	if (kernel_is_package(name)) {
		error_usage(err, "%s: only an installed kernel can boot this machine", name);
		return error_fix(err, "install its package, and give its image in /boot");
	}
	result = kernel_find(&kernel, name, arch, NULL, err);
	if (!result) {
		struct boot_entry *entry = list_add(entries);

		*entry = (struct boot_entry){ xstrdup(kernel.release), xstrdup(kernel.image),
					      find_initrd(&kernel) };
		if (check(&kernel, entry, cmdline, err) || check_twins(entries, &kernel, err))
			result = error_wrap(err, "%s", name);
	}
	kernel_free(&kernel);
	return result;
}

int installed_list(boot_list *entries, const struct strv *names, const struct arch *arch,
		   const char *cmdline, struct error *err)
{
	strv_for_each(name, names)
		if (add(entries, name, arch, cmdline, err))
			return error_wrap(err, "--kernel");
	return 0;
}

void installed_free(boot_list *entries)
{
	list_for_each(entry, entries)
		schema_free(&boot_entry_schema, entry);
	list_free(entries);
}

void installed_running(struct boot_entry *entry, const struct arch *arch, const char *cmdline)
{
	auto_free char *image = NULL;
	boot_list found = {};
	struct error ignored;
	struct utsname name;

	uname(&name);
	*entry = (struct boot_entry){ xstrdup(name.release) };
	image = path_if_there("/boot/vmlinuz-%s", name.release) ?:
			path_if_there("/boot/vmlinux-%s", name.release);
	if (image && !add(&found, image, arch, cmdline, &ignored)) {
		replace_string(&entry->image, image);
		replace_string(&entry->initrd, found.items[0]->initrd);
	}
	installed_free(&found);
}
