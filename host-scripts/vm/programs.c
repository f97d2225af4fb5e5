// SPDX-License-Identifier: MIT
#include "vm/programs.h"

#include "common/text.h"
#include "support/paths.h"
#include "support/tool.h"

#define CACHE "foreign"

static int fetch(struct programs *programs, struct progress *progress, struct error *err)
{
	const struct arch *arch = programs->arch;
	auto_strv struct strv args = {};

	progress_step(progress, "preparing Debian's packages for %s", arch->name);
	strv_add_all(&args, arch->debian_name, "memcached", "coreutils", "dash", "e2fsprogs",
		     arch->qemu_package);
	programs->sysroot = tool_fill_cache("fetch-sysroot", CACHE, &args, progress, err);
	return programs->sysroot ? 0 : -1;
}

static int build(struct programs *programs, struct progress *progress, struct error *err)
{
	auto_free char *source = path_of_own("source.tar", err);
	auto_strv struct strv args = {};

	if (!source)
		return -1;
	progress_step(progress, "preparing kvmpress for %s", programs->arch->name);
	strv_add_all(&args, programs->arch->triplet, programs->sysroot, source);
	programs->build = tool_fill_cache("cross-build", CACHE, &args, progress, err);
	return programs->build ? 0 : -1;
}

int programs_prepare(struct programs *programs, const struct arch *arch, struct progress *progress,
		     struct error *err)
{
	*programs = (struct programs){ .arch = arch };
	if (arch != host_arch(err))
		return fetch(programs, progress, err) ?: build(programs, progress, err);
	programs->sysroot = xstrdup("/");
	return 0;
}

void programs_free(struct programs *programs)
{
	free(programs->sysroot);
	free(programs->build);
	*programs = (struct programs){};
}

char *programs_find_own(const struct programs *programs, const char *name, struct error *err)
{
	return programs->build ? xasprintf("%s/%s", programs->build, name) : path_of_own(name, err);
}

char *programs_find(const struct programs *programs, const char *name, const char *package,
		    struct error *err)
{
	static const char *const folders[] = { "usr/bin", "bin", "usr/sbin", "sbin" };

	if (!programs->build)
		return tool_require(name, package, err);
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		auto_free char *path = xasprintf("%s/%s/%s", programs->sysroot, folders[i], name);

		if (!access(path, F_OK))
			return xstrdup(path);
	}
	error_set(err, STATUS_ERROR, "%s lacks %s", programs->sysroot, name);
	error_fix(err, "delete that folder, and it is fetched again");
	return NULL;
}

/* One to a line: its own, then the distribution's. A foreign QEMU cannot be asked. */
static char *firmware_folders(const struct programs *programs, const char *qemu, struct error *err)
{
	auto_strv struct strv argv = {};
	auto_free char *own = NULL;

	strv_add_all(&argv, qemu, "-L", "help");
	own = programs->build ? xstrdup("") : tool_run(&argv, NULL, err);
	if (!own)
		return NULL;
	return xasprintf("%s%s%s/usr/share/qemu\n%s/usr/share/seabios", own, *own ? "\n" : "",
			 programs->sysroot, programs->sysroot);
}

char *programs_find_firmware(const struct programs *programs, const char *qemu, const char *name,
			     struct error *err)
{
	auto_free char *folders = firmware_folders(programs, qemu, err);

	if (!folders)
		return NULL;
	for_each_line(folder, folders) {
		char *path = xasprintf("%.*s/%s", (int)strcspn(folder, "\n"), folder, name);

		if (!access(path, R_OK))
			return path;
		free(path);
	}
	error_set(err, STATUS_SKIP, "the firmware %s of %s is missing", name, qemu);
	error_fix(err, "sudo apt-get install --reinstall %s seabios qemu-system-data",
		  programs->arch->qemu_package);
	return NULL;
}
