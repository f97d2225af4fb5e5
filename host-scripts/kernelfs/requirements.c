// SPDX-License-Identifier: MIT
/* The table of requirements, each with its test and its fix. */
#include "kernelfs/requirements.h"

#include <fcntl.h>

#include "common/file.h"
#include "kernelfs/kernelfs.h"
#include "kernelfs/mm-settings.h"
#include "support/paths.h"
#include "support/tool.h"

static int missing(struct error *err, const char *what, const char *fix)
{
	error_set(err, STATUS_SKIP, "%s", what);
	return error_fix(err, "%s", fix);
}

static int check_program(const char *program, const char *package, struct error *err)
{
	auto_free char *path = tool_require(program, package, err);

	return path ? 0 : -1;
}

static int check_qemu(const struct arch *arch, struct error *err)
{
	return check_program(arch->qemu, arch->qemu_package, err);
}

static int check_memcached(const struct arch *arch, struct error *err)
{
	/* That of another architecture is fetched. */
	return arch == host_arch(err) ? check_program("memcached", "memcached", err) : 0;
}

static int check_packers(const struct arch *arch, struct error *err)
{
	if (check_program("cpio", "cpio", err) || check_program("modinfo", "kmod", err))
		return -1;
	return check_program("xz", "xz-utils", err);
}

static int check_cache(const struct arch *arch, struct error *err)
{
	auto_free char *path = path_in_cache("images", err);

	return path ? 0 : -1;
}

static int check_root(const struct arch *arch, struct error *err)
{
	if (!geteuid())
		return 0;
	return missing(err, "--native needs root",
		       "sudo kvmpress run --native; or use the lab: kvmpress run --lab");
}

static int check_kvm(const struct arch *arch, struct error *err)
{
	auto_close int fd = open("/dev/kvm", O_RDWR | O_CLOEXEC);
	bool denied = errno == EACCES;

	if (fd >= 0)
		return 0;
	error_sys_as(err, STATUS_SKIP, "cannot open /dev/kvm");
	if (denied)
		return error_fix(err, "run this with sudo");
	if (arch->runs_on() != RUNS_ON_METAL)
		return error_fix(
			err,
			"this is a VM, so it needs nested virtualisation and KVM's module; without those, use the lab: kvmpress run --lab");
	return error_fix(err, "%s; the kernel needs CONFIG_KVM", arch->kvm_advice);
}

static int check_lru_gen(const struct arch *arch, struct error *err)
{
	if (!access(LRU_GEN_ENABLED, F_OK))
		return 0;
	return missing(err, "this kernel has no MGLRU",
		       "use one with CONFIG_LRU_GEN, or do without: --set host.lru_gen=n");
}

static int check_cgroup(const struct arch *arch, struct error *err)
{
	auto_free char *root = kernelfs_path("cgroup2");

	if (!root)
		return missing(
			err, "cgroup v2 is not mounted",
			"sudo mount -t cgroup2 none /sys/fs/cgroup; the kernel needs CONFIG_CGROUPS");
	if (lists_memory_controller(root, "cgroup.controllers"))
		return 0;
	return missing(
		err, "cgroup v2 has no memory controller",
		"boot with systemd.unified_cgroup_hierarchy=1 and without cgroup_disable=memory; the kernel needs CONFIG_MEMCG");
}

static int check_swap(const struct arch *arch, struct error *err)
{
	if (!access("/proc/swaps", F_OK))
		return 0;
	return missing(err, "this kernel cannot swap", "use one with CONFIG_SWAP");
}

static int check_tracepoints(const struct arch *arch, struct error *err)
{
	auto_close int tracefs = -1;

	if (geteuid())
		return missing(err, "only root can see the tracepoints", "run this with sudo");
	tracefs = kernelfs_open("tracefs");
	if (tracefs >= 0 && !faccessat(tracefs, "events/kvm/kvm_age_hva/id", R_OK, 0))
		return 0;
	return missing(
		err, "there is no tracepoint kvm:kvm_age_hva, so aging cannot be proved",
		"use a kernel with CONFIG_KVM, CONFIG_EVENT_TRACING and CONFIG_PERF_EVENTS, without lockdown=confidentiality");
}

int nesting_check(const struct arch *arch, struct error *err)
{
	const char *module = arch->lab.nesting ? arch->lab.nesting()->module : NULL;
	auto_free char *path = xasprintf("/sys/module/%s/parameters/nested", module ?: "kvm");
	auto_free char *nested = file_read(AT_FDCWD, path);

	if (access("/dev/kvm", R_OK | W_OK)) {
		error_sys_as(err, STATUS_SKIP, "lab.accel = kvm: cannot use /dev/kvm");
		return error_fix(err, "%s; or " DO_WITHOUT_KVM,
				 errno == EACCES ? "join the group kvm" : arch->kvm_advice);
	}
	if (!module || (nested && (streq(nested, "Y") || streq(nested, "1"))))
		return 0;
	error_set(err, STATUS_SKIP, "lab.accel = kvm: %s %s, so the lab could run no guest", module,
		  nested ? "has nesting off" : "is not loaded");
	return error_fix(err, "sudo modprobe -r %s; sudo modprobe %s nested=1; or " DO_WITHOUT_KVM,
			 module, module);
}

const struct requirement requirements[] = {
	{ "root", NEEDED_BY_HOST, check_root },
	{ "QEMU", NEEDS_QEMU, check_qemu },
	{ "/dev/kvm", NEEDED_BY_GUESTS, check_kvm },
	{ "MGLRU", NEEDED_BY_LRU_GEN, check_lru_gen },
	{ "cgroup v2 with the memory controller", NEEDS_MEMCG, check_cgroup },
	{ "a kernel that can swap", NEEDED_BY_PRESSURE, check_swap },
	{ "KVM's tracepoints", NEEDED_BY_GUESTS, check_tracepoints },
	{ "memcached", NEEDED_BY_IMAGES, check_memcached },
	{ "cpio, kmod and xz", NEEDED_BY_IMAGES, check_packers },
	{ "a cache folder", NEEDED_BY_IMAGES, check_cache },
	{},
};

int requirements_check(unsigned int scope, const struct arch *arch, struct error *err)
{
	for (const struct requirement *need = requirements; need->name; need++)
		if ((need->scope & scope) && need->check(arch, err))
			return -1;
	return 0;
}
