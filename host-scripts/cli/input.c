// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <elf.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "common/file.h"
#include "plan/micro.h"
#include "support/paths.h"
#include "vm/kernel.h"

int input_list_scenarios(struct strv *names, struct error *err)
{
	auto_free char *folder = path_of_own("scenarios", err);
	struct dirent **entries;
	int count = folder ? scandir(folder, &entries, NULL, alphasort) : -1;

	if (count < 0)
		return folder ? error_sys(err, "cannot list %s", folder) : -1;
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (has_suffix(name, ".ini"))
			strv_addf(names, "%.*s", (int)(strlen(name) - strlen(".ini")), name);
		free(entries[i]);
	}
	free(entries);
	return 0;
}

/* A built-in name wins, so that a stray file cannot change what "smoke" means; ./smoke is the file.
 */
static char *find_scenario(const char *name, struct error *err)
{
	auto_free char *folder = NULL;
	auto_strv struct strv names = {};

	if (strchr(name, '/'))
		return xstrdup(name);
	if (input_list_scenarios(&names, err))
		return NULL;
	if (!strv_contains(&names, name))
		return xstrdup(name);
	folder = path_of_own("scenarios", err);
	return folder ? xasprintf("%s/%s.ini", folder, name) : NULL;
}

static int load_scenario(struct scenario *scenario, const char *name, const struct strv *overrides,
			 struct error *err)
{
	auto_free char *path = find_scenario(name, err);
	auto_text struct text text = {};

	*scenario = (struct scenario){};
	if (!path)
		return -1;
	if (file_load(AT_FDCWD, path, MAX_SCENARIO_SIZE, &text)) {
		error_sys_as(err, STATUS_USAGE, "cannot read the scenario %s", name);
		return error_fix(err,
				 "give a file of up to 1M, or a name that kvmpress list shows");
	}
	if (strlen(text_str(&text)) != text.length) {
		error_usage(err, "%s is not plain text", name);
		return error_fix(err, "if it is UTF-16, save it as UTF-8");
	}
	return scenario_parse(scenario, streq(path, name) ? name : basename(path), text_str(&text),
			      overrides, err);
}

/* The flags that stand for keys. */
static int apply_flags(struct scenario *scenario, const struct arguments *arguments,
		       struct error *err)
{
	if (arguments->duration &&
	    scenario_change(scenario, "scenario.duration", arguments->duration, "--duration", err))
		return -1;
	if ((arguments->given & OPTION_FIT) && !scenario_is_fitted(scenario))
		return scenario_change(scenario, "scenario.fit", "shrink", "--fit", err);
	return 0;
}

static int choose_arch(struct input *input, const char *name, struct error *err)
{
	const struct arch *bundled = input->bundle.arch;

	input->order.arch = name		      ? arch_find(name) :
			    bundled && !input->native ? bundled :
							host_arch(err);
	if (!input->order.arch)
		return name ? error_usage(err,
					  "--arch: \"%s\" is not supported (try " ARCH_NAMES ")",
					  name) :
			      -1;
	if (bundled && bundled != input->order.arch)
		return error_usage(err, "--image: it is for %s, and this run is on %s",
				   bundled->name, input->order.arch->name);
	return 0;
}

static const char *bundled_kernel(const struct bundle *bundle, const char *whose)
{
	return json_get_text(json_object_get(bundle->manifest, whose), "name");
}

static int refuse_beside_bundle(const char *what, struct error *err)
{
	error_usage(err, "the images of --image are ready-made, so %s cannot change them", what);
	return error_fix(err, "give it to kvmpress image --export instead");
}

static int use_bundle(struct input *input, const struct arguments *arguments, struct error *err)
{
	struct scenario *scenario = &input->scenario;
	const char *kernel = bundled_kernel(&input->bundle, "guest");

	input->order.bundle = &input->bundle;
	if (arguments->kernels.count || arguments->export_to)
		return refuse_beside_bundle(arguments->kernels.count ? "--kernel" : "--export",
					    err);
	if (!input->native && *scenario->host.qemu)
		return refuse_beside_bundle("host.qemu, in the lab,", err);
	if (!input->native && *scenario->probe.command) {
		error_usage(err, "the lab of --image is ready-made, and cannot take in a program");
		return scenario_blame(scenario, "probe.command", err);
	}
	if (!input->native)
		input->order.lab_kernel = bundled_kernel(&input->bundle, "lab");
	if (!scenario->guest.count || streq(scenario->guest.kernel, kernel))
		return 0;
	if (json_object_get(scenario->values, "guest.kernel"))
		return refuse_beside_bundle("guest.kernel", err);
	return scenario_change(scenario, "guest.kernel", kernel, "--image", err);
}

static int check_kernels(const struct input *input, struct error *err)
{
	const struct image_order *order = &input->order;

	if (order->lab_kernel && kernel_check(order->lab_kernel, order->arch, err))
		return error_wrap(err, "--kernel");
	if (kernel_check(input->scenario.guest.kernel, order->arch, err))
		return scenario_blame(&input->scenario, "guest.kernel", err);
	return 0;
}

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

static int check_files(const struct scenario *scenario, struct error *err)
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
			       refuse_beside_bundle("a scenario with this program", err);
	if (!is_program(program))
		return error_usage(err, "%s is no program; install it, or give its path", program);
	if (!in_image || is_binary(program))
		return 0;
	error_usage(err, "%s is a script, and only a binary can be copied into a guest or the lab",
		    program);
	return error_fix(err, "give the commands to one, as in: busybox sh -c '...'");
}

static int check_programs(const struct input *input, struct error *err)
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

static int check_accel(const struct input *input, struct error *err)
{
	const struct arch *arch = input->order.arch;

	if (input->native || !lab_uses_kvm(&input->scenario) ||
	    (arch == host_arch(err) && !arch->lab.real_board))
		return 0;
	error_usage(err, "KVM cannot run a lab of %s on this machine; use tcg", arch->name);
	return scenario_blame(&input->scenario, "lab.accel", err);
}

int input_read_scenario(struct scenario *scenario, const struct arguments *arguments,
			const struct built_in *built_in, struct error *err)
{
	auto_strv struct strv overrides = {};

	strv_concat(&overrides, &arguments->overrides);
	strv_concat(&overrides, &arguments->sweeps);
	if (built_in)
		return scenario_parse(scenario, built_in->name, built_in->text, &overrides, err);
	return load_scenario(scenario, arguments->scenario ?: DEFAULT_SCENARIO, &overrides, err) ?:
		       apply_flags(scenario, arguments, err);
}

int input_load(struct input *input, const struct arguments *arguments,
	       const struct built_in *built_in, struct error *err)
{
	const char *bundle = arguments->image ?: getenv(BUNDLE_VARIABLE);

	*input = (struct input){ .native = arguments->given & OPTION_NATIVE };
	input->order.scenario = &input->scenario;
	input->order.export_to = arguments->export_to;
	input->order.lab_kernel = input->native			  ? NULL :
				  strv_first(&arguments->kernels) ?:
								    DEFAULT_KERNEL;
	if (input_read_scenario(&input->scenario, arguments, built_in, err) ||
	    check_files(&input->scenario, err))
		return -1;
	if (bundle && *bundle && bundle_open(&input->bundle, bundle, err))
		return error_wrap(err, "--image: %s", bundle);
	if (choose_arch(input, arguments->arch, err) || check_accel(input, err) ||
	    check_programs(input, err))
		return -1;
	return input->bundle.folder ? use_bundle(input, arguments, err) : check_kernels(input, err);
}

void input_free(struct input *input)
{
	bundle_free(&input->bundle);
	scenario_free(&input->scenario);
}
