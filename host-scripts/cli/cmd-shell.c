// SPDX-License-Identifier: MIT
/* kvmpress shell. */
#include "cli/arguments.h"
#include "common/file.h"
#include "image/copy-in.h"
#include "launch/execute.h"
#include "launch/setup.h"
#include "launch/shell-terminal.h"
#include "launch/shell.h"
#include "report/summary/summary.h"

static int prepare(struct arguments *arguments, struct error *err)
{
	struct run_spec *spec = &arguments->spec;
	auto_setup struct setup *setup = NULL;
	auto_strv struct strv variants = {};

	if (spec_list_variants(spec, &variants, err))
		return -1;
	if (variants.count) {
		error_usage(err, "the scenario has variants, and the lab can be only one of them");
		return error_fix(err, "choose one: --set scenario.variant=%s", variants.items[0]);
	}
	setup = setup_load(spec, err);
	if (!setup)
		return -1;
	if (setup->order.bundle)
		return bundle_refuse("kvmpress shell", err);
	return copy_in(&spec->lab_files, &arguments->copied, SHELL_IN, setup->scenario.lab.memory,
		       err);
}

/* A look around should not leave a folder each time. */
static bool is_worth_keeping(const struct folder *folder, const struct run_spec *spec)
{
	bool probed = false;

	strv_for_each(override, &spec->overrides)
		probed |= !!strcasestr(override, "probe.");
	return spec->output || probed || folder->record.result.verdict.status == STATUS_FAIL ||
	       !faccessat(folder->dir, SHELL_OUT, F_OK, 0);
}

/* The command's own code stands, unless the verdict on the lab is at least as grave. */
static int exit_code(const struct result *result)
{
	enum status status = result->verdict.status;

	if (result->exit_code.value && status_is_graver(STATUS_ERROR, status))
		return (int)result->exit_code.value | EXIT_AS_IT_IS;
	return status;
}

static int conclude(const struct folder *folder, const struct run_spec *spec)
{
	const struct result *result = &folder->record.result;
	auto_free char *summary = summary_of_checks(result);

	if (result->verdict.status != STATUS_PASS)
		fputs(summary, stderr);
	if (folder->dir >= 0 && is_worth_keeping(folder, spec)) {
		fprintf(stderr, "result: %s\n", folder->path);
	} else if (folder->dir >= 0) {
		remove_tree(folder->path);
		rmdir(DEFAULT_PARENT);
	}
	return exit_code(result);
}

static int shell(struct arguments *arguments, struct error *err)
{
	struct run_spec *spec = &arguments->spec;
	struct folder folder;
	int code;

	spec->task = &shell_task;
	spec->term = terminal_is_at_hand() ? getenv("TERM") ?: "vt100" : NULL;
	if (folder_init(&folder, spec->output, err) || prepare(arguments, err) ||
	    run_into_folder(spec, &folder, err))
		code = -1;
	else
		code = conclude(&folder, spec);
	folder_free(&folder);
	return code;
}

const struct command shell_command = {
	.name = "shell",
	.summary = "Open a shell on the lab's host, or run one command there",
	.example = "kvmpress shell --kernel ~/linux -- cat /sys/kernel/mm/lru_gen/enabled",
	.words = A_SCENARIO_AND_COMMAND,
	.flags = FLAGS_DEBUG "lab kvm arch kernel set fit copy-in output",
	.run = shell,
};
