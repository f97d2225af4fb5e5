// SPDX-License-Identifier: MIT
/* Checks that the programs and the disk that a scenario names are there, and can be used. */
#include "launch/named-files.h"

#include <elf.h>
#include <fcntl.h>

#include "common/process.h"
#include "scenario/user-programs.h"

static int check_disk(const char *path, struct error *err)
{
	struct stat status;

	if (stat(path, &status) || access(path, R_OK))
		return error_sys_as(err, STATUS_USAGE, "cannot read %s", path);
	if (!S_ISBLK(status.st_mode) && !(S_ISREG(status.st_mode) && status.st_size))
		return error_usage(
			err, "%s is no disk; give a raw or qcow2 image, or a block device", path);
	return 0;
}

static bool is_program(const char *name)
{
	auto_free char *path = process_find(name);
	struct stat status;

	return path && !stat(path, &status) && S_ISREG(status.st_mode);
}

static bool is_binary(const char *name)
{
	auto_free char *path = process_find(name);
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	char magic[SELFMAG];

	return read(fd, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
}

static int check_program(const struct user_program *program, const struct bundle *bundle,
			 bool native, struct error *err)
{
	const char *name = program->argv.items[0];
	bool in_image = !program->on_host || !native;
	auto_strv struct strv bundled = {};

	if (in_image && bundle) {
		json_to_strv(json_at(bundle->manifest,
				     program->on_host ? "lab/programs" : "guest/programs"),
			     &bundled);
		return strv_contains(&bundled, program->packed) ?
			       0 :
			       bundle_refuse(program->is_data ? "a scenario with this trace" :
								"a scenario with this program",
					     err);
	}
	/* The plan reads it. */
	if (program->is_data)
		return 0;
	if (!is_program(name))
		return error_usage(err, "%s is no program; install it, or give its path", name);
	if (!in_image || is_binary(name))
		return 0;
	error_usage(err, "%s is a script, and only a binary can be copied into a guest or the lab",
		    name);
	return error_fix(err, "give the commands to one, as in: busybox sh -c '...'");
}

int named_files_check(const struct scenario *scenario, const struct bundle *bundle, bool native,
		      struct error *err)
{
	auto_programs user_program_list programs = {};

	if (*scenario->host.qemu && !is_program(scenario->host.qemu)) {
		error_usage(err, "%s is no program; give the path of a qemu-system-ARCH",
			    scenario->host.qemu);
		return scenario_blame(scenario, "host.qemu", err);
	}
	if (*scenario->guest.disk && check_disk(scenario->guest.disk, err))
		return scenario_blame(scenario, "guest.disk", err);
	if (!native && *scenario->lab.disk && check_disk(scenario->lab.disk, err))
		return scenario_blame(scenario, "lab.disk", err);
	user_programs_list(&programs, scenario);
	list_for_each(program, &programs)
		if (check_program(program, bundle, native, err))
			return scenario_blame(scenario, program->key, err);
	return 0;
}
