// SPDX-License-Identifier: MIT
/* Finding the scenario that the arguments name, and reading it with their overrides. */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>

#include "cli/command.h"
#include "common/file.h"
#include "support/paths.h"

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

/*
 * A built-in name wins, so that a stray file cannot change what "smoke" means; ./smoke is the file.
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
