// SPDX-License-Identifier: MIT
/* Finds or fetches a kernel's image, modules and configuration, and checks them. */
#include "kernel/kernel.h"

#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <sys/mman.h>

#include "common/file.h"
#include "common/text.h"
#include "support/file-hash.h"
#include "support/paths.h"
#include "support/tool.h"

#define APT_PREFIX "apt:"
#define DEB_MAGIC "!<arch>\ndebian-binary"
#define OPEN_FLAGS (O_RDONLY | O_NONBLOCK | O_CLOEXEC) /* opening a FIFO must not block */

/* The options that a kernel must have been configured with. */
#define FOR_ALL \
	"BLK_DEV_INITRD BINFMT_ELF DEVTMPFS PROC_FS SYSFS FUTEX EPOLL EVENTFD SIGNALFD UNIX VIRTIO_PCI VIRTIO_CONSOLE"
#define FOR_FILES "VIRTIO_BLK EXT4_FS INET"
#define FOR_SYSTEMD FOR_FILES " INOTIFY_USER TIMERFD FHANDLE TMPFS"
#define FOR_LAB "PRINTK FILE_LOCKING VIRTIO_BLK SWAP MEMCG PERF_EVENTS EVENT_TRACING"

static bool is_packed(const char *path, const struct arch *arch)
{
	auto_close int fd = open(path, OPEN_FLAGS);
	unsigned char head[64];
	ssize_t size = pread(fd, head, sizeof(head), 0);

	return size > 0 && arch->kernel_is_packed && arch->kernel_is_packed(head, size);
}

static char *unpack(const struct kernel *kernel, struct error *err)
{
	auto_free char *hash = file_hash(kernel->image, NULL, err);

	if (!hash)
		return NULL;
	return tool_fill_cache("unpack-kernel", "unpacked", STRINGS(kernel->image, hash), NULL,
			       err);
}

static int inspect_image(struct kernel *kernel, const struct arch *arch, struct error *err)
{
	auto_close int fd = open(kernel->bootable, OPEN_FLAGS);
	const char *named = skip_prefix(basename(kernel->image), "vmlinuz-");
	struct stat status;
	void *image;
	int result;

	if (fd < 0 || fstat(fd, &status)) {
		error_sys_as(err, STATUS_USAGE, "cannot read it");
		return error_fix(
			err, "give a kernel image, a build tree, a linux-image .deb, or apt:6.12");
	}
	image = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (image == MAP_FAILED)
		return arch->inspect_kernel(NULL, 0, kernel->release, err);
	result = arch->inspect_kernel(image, status.st_size, kernel->release, err);
	munmap(image, status.st_size);
	if (!*kernel->release && named)
		snprintf(kernel->release, sizeof(kernel->release), "%s", named);
	return result;
}

/* A file of that name comes first. */
static bool is_automatic(const char *name)
{
	return streq(name, AUTO_KERNEL) && access(name, F_OK);
}

bool kernel_is_package(const char *name)
{
	auto_close int fd = open(name, OPEN_FLAGS);
	char head[sizeof(DEB_MAGIC)] = "";

	return skip_prefix(name, APT_PREFIX) || is_automatic(name) ||
	       (pread(fd, head, strlen(DEB_MAGIC), 0) > 0 && streq(head, DEB_MAGIC));
}

static int check_version(const char *version, struct error *err)
{
	size_t major = strspn(version, "0123456789");
	size_t minor = version[major] == '.' ? strspn(version + major + 1, "0123456789") : 0;

	if (major && minor && !version[major + 1 + minor])
		return 0;
	return error_usage(err, "a version is two numbers, as in apt:6.12 or apt:6.1");
}

/* The modules are in the tree that built the image, or where a distribution would put them. */
static void find_config_and_modules(struct kernel *kernel, const struct arch *arch)
{
	static const char *const places[] = { "../lib", "../usr/lib", "../.." };
	auto_free char *copy = xstrdup(kernel->image), *built = xasprintf("/%s", arch->built_image);
	const char *folder;

	if (has_suffix(copy, built)) {
		copy[strlen(copy) - strlen(arch->built_image)] = '\0';
		kernel->tree = xstrdup(copy);
		kernel->config = path_if_there("%s.config", copy);
		kernel->modules = kernel->config ? xstrdup(copy) : NULL;
		return;
	}
	folder = dirname(copy);
	kernel->config = path_if_there("%s/config-%s", folder, kernel->release) ?:
				 path_if_there("%s/config", folder);
	for (size_t i = 0; *kernel->release && !kernel->modules && i < ARRAY_SIZE(places); i++)
		kernel->modules =
			path_if_there("%s/%s/modules/%s", folder, places[i], kernel->release);
	if (*kernel->release && !kernel->modules)
		kernel->modules = path_if_there("/lib/modules/%s", kernel->release);
}

static int use_file(struct kernel *kernel, const char *path, const struct arch *arch,
		    struct error *err)
{
	auto_free char *built = xasprintf("%s/%s", path, arch->built_image);
	struct stat status;

	if (!stat(path, &status) && S_ISDIR(status.st_mode)) {
		if (access(built, F_OK)) {
			error_usage(err, "this folder has no %s", arch->built_image);
			return error_fix(err, "run make in it, or name the folder that O= named");
		}
		path = built;
	}
	kernel->image = realpath(path, NULL) ?: xstrdup(path);
	kernel->bootable =
		is_packed(kernel->image, arch) ? unpack(kernel, err) : xstrdup(kernel->image);
	if (!kernel->bootable || inspect_image(kernel, arch, err))
		return -1;
	find_config_and_modules(kernel, arch);
	return 0;
}

/* What follows @root is a pattern, so @root's own special characters are escaped. */
static char *first_match(const char *root, const char *pattern)
{
	auto_text struct text whole = {};
	char *path = NULL;
	glob_t found;

	for (const char *at = root; *at; at++)
		text_addf(&whole, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
	text_addf(&whole, "/%s", pattern);
	if (!glob(whole.data, 0, NULL, &found)) {
		path = xstrdup(found.gl_pathv[0]);
		globfree(&found);
	}
	return path;
}

static int use_package(struct kernel *kernel, const struct arch *arch, struct progress *progress,
		       struct error *err)
{
	const char *const *args = STRINGS(arch->debian_name, arch->kernel_flavours, kernel->name);
	auto_free char *root = tool_fill_cache("fetch-kernel", "kernels", args, progress, err);
	auto_free char *image = NULL;

	if (!root)
		return -1;
	image = first_match(root, "boot/vmlinu[xz]-*") ?:
			first_match(root, "usr/lib/modules/*/vmlinu[xz]*");
	return image ? use_file(kernel, image, arch, err) :
		       error_usage(err, "the package holds no kernel image");
}

int kernel_check(const char *name, const struct arch *arch, struct error *err)
{
	const char *version = skip_prefix(name, APT_PREFIX);
	struct kernel kernel = { .name = name };
	int result = 0;

	if (version)
		result = check_version(version, err);
	else if (!kernel_is_package(name))
		result = use_file(&kernel, name, arch, err);
	kernel_free(&kernel);
	return result ? error_wrap(err, "%s", name) : 0;
}

int kernel_find(struct kernel *kernel, const char *name, const struct arch *arch,
		struct progress *progress, struct error *err)
{
	*kernel = (struct kernel){ .name = name };
	if (kernel_is_package(name) ? use_package(kernel, arch, progress, err) :
				      use_file(kernel, name, arch, err))
		return err->status == STATUS_INTERRUPTED ? -1 : error_wrap(err, "%s", name);
	return 0;
}

/* A user's own kernel is under test, and boots the way that it would on a machine. */
int kernel_skip_decompressor(struct kernel *kernel, const struct arch *arch, struct error *err)
{
	auto_free char *config = NULL;
	auto_free char *value = NULL;

	if (!arch->direct_boot_option || !kernel->config || !skip_prefix(kernel->name, APT_PREFIX))
		return 0;
	config = file_read(AT_FDCWD, kernel->config);
	value = keyed_string(config ?: "", arch->direct_boot_option);
	if (!value || !streq(value, "y"))
		return 0;
	kernel->direct = unpack(kernel, err);
	return kernel->direct ? 0 : -1;
}

/* A build with O= links to its source. A tree inside another project's checkout has no commit. */
static char *ask_git(const char *tree, const char *abbrev, const char *which)
{
	auto_free char *git =
		path_if_there("%s/.git", tree) ?: path_if_there("%s/source/.git", tree);

	if (!git)
		return NULL;
	return tool_ask("git", "-C", dirname(git), "describe", "--always", "--dirty", abbrev,
			which);
}

json_t *kernel_describe(const struct kernel *kernel)
{
	auto_free char *image = file_sha256(kernel->image);
	auto_free char *config = kernel->config ? file_sha256(kernel->config) : NULL;
	auto_free char *commit =
		kernel->tree ? ask_git(kernel->tree, "--abbrev=40", "--exclude=*") : NULL;
	auto_free char *described = commit ? ask_git(kernel->tree, "--abbrev=12", "--tags") : NULL;
	json_t *about = json_object();

	json_set_text(about, "name", kernel->name);
	json_set_text(about, "release", kernel->release);
	json_set_text(about, "sha256", image);
	json_set_text(about, "config_sha256", config);
	json_set_text(about, "commit", commit);
	json_set_text(about, "describe", described);
	return about;
}

void kernel_free(struct kernel *kernel)
{
	free(kernel->image);
	free(kernel->bootable);
	free(kernel->direct);
	free(kernel->tree);
	free(kernel->modules);
	free(kernel->config);
	*kernel = (struct kernel){};
}

static int check_options(const char *config, const char *options, struct error *err)
{
	auto_strv struct strv names = {};
	auto_text struct text missing = {};

	strv_split(&names, options, err);
	strv_for_each(name, &names) {
		auto_free char *option = xasprintf("CONFIG_%s", name);
		auto_free char *value = keyed_string(config, option);

		if (!value || streq(value, "n"))
			text_addf(&missing, "%s%s", missing.length ? ", " : "", option);
	}
	if (!missing.length)
		return 0;
	error_set(err, STATUS_SKIP, "its configuration lacks %s", missing.data);
	return error_fix(err, "turn that on and run make");
}

int kconfig_check_guest(const char *config, bool files, struct error *err)
{
	return check_options(config, files ? FOR_ALL " " FOR_FILES : FOR_ALL, err);
}

int kconfig_check_lab(const char *config, bool files, const struct arch *arch,
		      const struct scenario *scenario, struct error *err)
{
	const char *counted = lab_is_counted(scenario) ? arch->lab.counted.options : NULL;
	const char *nested = arch->lab.nesting ? arch->lab.nesting()->option : "KVM";
	auto_free char *options = xasprintf(FOR_ALL " " FOR_LAB " %s %s %s",
					    lab_uses_kvm(scenario) ? nested :
					    counted		   ?:
								     arch->lab.options,
					    scenario_wants_lru_gen(scenario) ? "LRU_GEN" : "",
					    lab_has_systemd(scenario) ? FOR_SYSTEMD :
					    files		      ? FOR_FILES :
									"");

	return check_options(config, options, err);
}
