// SPDX-License-Identifier: MIT
/* Whether the programs and the disk that a scenario names are there, and can be used. */
#include <elf.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "common/process.h"
#include "plan/micro.h"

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

int input_check_files(const struct scenario *scenario, struct error *err)
{
	auto_strv struct strv probe = {};

	if (*scenario->host.qemu && !is_program(scenario->host.qemu)) {
		error_usage(err, "%s is no program; give the path of a qemu-system-ARCH",
			    scenario->host.qemu);
		return scenario_blame(scenario, "host.qemu", err);
	}
	strv_split(&probe, scenario->probe.command, err);
	if (probe.count && !is_program(probe.items[0])) {
		error_usage(err, "%s is no program; install it, or give its path", probe.items[0]);
		return scenario_blame(scenario, "probe.command", err);
	}
	if (*scenario->guest.disk && check_disk(scenario->guest.disk, err))
		return scenario_blame(scenario, "guest.disk", err);
	return 0;
}

static bool is_binary(const char *name)
{
	auto_free char *path = process_find(name);
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	char magic[SELFMAG];

	return read(fd, magic, SELFMAG) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
}

static int check_program(const struct input *input, const struct scenario_phase *phase,
			 const char *program, struct error *err)
{
	auto_free char *packed = phase_program_path(phase, program);
	bool in_image = !phase_is_on_host(phase) || !input->native;
	auto_strv struct strv bundled = {};

	json_to_strv(json_at(input->bundle.manifest,
			     phase_is_on_host(phase) ? "lab/programs" : "guest/programs"),
		     &bundled);
	if (in_image && input->bundle.folder)
		return strv_contains(&bundled, packed) ?
			       0 :
			       bundle_refuse("a scenario with this program", err);
	if (!is_program(program))
		return error_usage(err, "%s is no program; install it, or give its path", program);
	if (!in_image || is_binary(program))
		return 0;
	error_usage(err, "%s is a script, and only a binary can be copied into a guest or the lab",
		    program);
	return error_fix(err, "give the commands to one, as in: busybox sh -c '...'");
}

int input_check_programs(const struct input *input, struct error *err)
{
	for_each_written_phase(phase, &input->scenario) {
		auto_free char *key = xasprintf("phase.%s.exec", phase->name);
		auto_strv struct strv argv = {};

		strv_split(&argv, phase->exec, err);
		if (argv.count && check_program(input, phase, argv.items[0], err))
			return scenario_blame(&input->scenario, key, err);
	}
	return 0;
}
