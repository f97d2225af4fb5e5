// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <sys/stat.h>

#include "cli/command.h"
#include "common/file.h"
#include "host/facts.h"
#include "support/paths.h"
#include "vm/image.h"
#include "vm/kernel.h"

#define DEFAULT_SCENARIO "smoke"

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

int input_load_scenario(struct scenario *scenario, const char *name, const struct strv *overrides,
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

static int check_kernels(const struct input *input, struct error *err)
{
	if (!input->native && kernel_check(input->lab_kernel, input->arch, err))
		return error_wrap(err, "--kernel");
	if (!image_is_ready_made() && kernel_check(input->scenario.guest.kernel, input->arch, err))
		return scenario_blame(&input->scenario, "guest.kernel", err);
	return 0;
}

int input_load(struct input *input, const struct arguments *arguments, struct error *err)
{
	input->native = arguments->given & OPTION_NATIVE;
	input->lab_kernel = arguments->kernel ?: DEFAULT_KERNEL;
	if (input_load_scenario(&input->scenario, arguments->scenario ?: DEFAULT_SCENARIO,
				&arguments->overrides, err))
		return -1;
	input->arch = host_arch(err);
	if (!input->arch)
		return -1;
	if (arguments->arch && !streq(arguments->arch, input->arch->name))
		return error_usage(err, "--arch: \"%s\" is not supported (try %s)", arguments->arch,
				   input->arch->name);
	return check_kernels(input, err);
}
