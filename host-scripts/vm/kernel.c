// SPDX-License-Identifier: MIT
#include "vm/kernel.h"

#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "common/text.h"
#include "support/tool.h"

#define APT_PREFIX "apt:"
#define DEB_MAGIC "!<arch>\ndebian-binary"

/* Takes over @path. Returns it if there is such a file, else NULL. */
static char *existing(char *path)
{
	if (!access(path, R_OK))
		return path;
	free(path);
	return NULL;
}

/* Opening a FIFO must not block. */
static int open_kernel(const char *path)
{
	return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static int inspect_image(struct kernel *kernel, const struct arch *arch, struct error *err)
{
	auto_close int fd = open_kernel(kernel->image);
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

static bool is_package(const char *name)
{
	auto_close int fd = open_kernel(name);
	char head[sizeof(DEB_MAGIC)] = "";

	return skip_prefix(name, APT_PREFIX) ||
	       (pread(fd, head, strlen(DEB_MAGIC), 0) > 0 && streq(head, DEB_MAGIC));
}

static int check_series(const char *series, struct error *err)
{
	size_t major = strspn(series, "0123456789");
	size_t minor = series[major] == '.' ? strspn(series + major + 1, "0123456789") : 0;

	if (major && minor && !series[major + 1 + minor])
		return 0;
	return error_usage(err, "a series is two numbers, as in apt:6.12 or apt:6.1");
}

/* The modules are in the tree that built the image, or where a distribution would put them. */
static void find_company(struct kernel *kernel, const struct arch *arch)
{
	static const char *const places[] = { "../lib/modules", "../usr/lib/modules",
					      "../../modules" };
	auto_free char *copy = xstrdup(kernel->image), *built = xasprintf("/%s", arch->built_image);
	const char *folder;

	if (has_suffix(copy, built)) {
		copy[strlen(copy) - strlen(arch->built_image)] = '\0';
		kernel->tree = xstrdup(copy);
		kernel->config = existing(xasprintf("%s.config", copy));
		kernel->modules = kernel->config ? xstrdup(copy) : NULL;
		return;
	}
	folder = dirname(copy);
	kernel->config = existing(xasprintf("%s/config-%s", folder, kernel->release)) ?:
				 existing(xasprintf("%s/config", folder));
	for (size_t i = 0; *kernel->release && !kernel->modules && i < ARRAY_SIZE(places); i++)
		kernel->modules =
			existing(xasprintf("%s/%s/%s", folder, places[i], kernel->release));
	if (*kernel->release && !kernel->modules)
		kernel->modules = existing(xasprintf("/lib/modules/%s", kernel->release));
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
	if (inspect_image(kernel, arch, err))
		return -1;
	find_company(kernel, arch);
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
	auto_free char *root = NULL, *image = NULL;
	auto_strv struct strv args = {};

	strv_add_all(&args, arch->debian_name, arch->kernel_flavours, kernel->name);
	root = tool_fill_cache("fetch-kernel", "kernels", &args, progress, err);
	if (!root)
		return -1;
	image = first_match(root, "boot/vmlinu[xz]-*") ?:
			first_match(root, "usr/lib/modules/*/vmlinu[xz]*");
	return image ? use_file(kernel, image, arch, err) :
		       error_usage(err, "the package holds no kernel image");
}

int kernel_check(const char *name, const struct arch *arch, struct error *err)
{
	const char *series = skip_prefix(name, APT_PREFIX);
	struct kernel kernel = { .name = name };
	int result = 0;

	if (series)
		result = check_series(series, err);
	else if (!is_package(name))
		result = use_file(&kernel, name, arch, err);
	kernel_free(&kernel);
	return result ? error_wrap(err, "%s", name) : 0;
}

int kernel_find(struct kernel *kernel, const char *name, const struct arch *arch,
		struct progress *progress, struct error *err)
{
	*kernel = (struct kernel){ .name = name };
	if (is_package(name) ? use_package(kernel, arch, progress, err) :
			       use_file(kernel, name, arch, err))
		return err->status == STATUS_INTERRUPTED ? -1 : error_wrap(err, "%s", name);
	return 0;
}

/*
 * A build with O= has a link to its source. A tree inside another project's checkout has no commit.
 */
static char *ask_git(const char *tree, const char *abbrev, const char *which)
{
	auto_free char *git =
		existing(xasprintf("%s/.git", tree)) ?: existing(xasprintf("%s/source/.git", tree));

	return git ? tool_ask("git", "-C", dirname(git), "describe", "--always", "--dirty", abbrev,
			      which) :
		     NULL;
}

json_t *kernel_describe(const struct kernel *kernel)
{
	auto_free char *image = tool_sha256(kernel->image);
	auto_free char *config = kernel->config ? tool_sha256(kernel->config) : NULL;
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
	free(kernel->tree);
	free(kernel->modules);
	free(kernel->config);
	*kernel = (struct kernel){};
}
