// SPDX-License-Identifier: MIT
/* kvmpress selftest. */
#include <stdio.h>

#include "check/selftest.h"
#include "cli/launch.h"
#include "image/programs.h"
#include "kernel/kernel.h"
#include "launch/setup.h"
#include "result/folder.h"
#include "support/interrupt.h"

struct tests {
	const struct arch *arch;
	struct progress progress;
	struct kernel kernel;
	struct kernel_source source;
	struct programs programs;
	struct strv all, paths;
};

/* Checks all that can be checked before the build. */
static int find_tests(struct tests *tests, const struct run_spec *spec, struct error *err)
{
	auto_setup struct setup *setup = setup_load(spec, err);

	if (!setup || (spec->output && folder_check_new(spec->output, err)))
		return -1;
	tests->arch = setup->order.arch;
	if (spec->kernel && !skip_prefix(spec->kernel, "apt:") &&
	    kernel_find(&tests->kernel, spec->kernel, tests->arch, &tests->progress, err))
		return -1;
	if (!tests->kernel.tree) {
		error_usage(
			err,
			"the selftests are built from a kernel's source, so --kernel must name a build tree");
		return error_fix(err, "as in: --kernel \"$(kvmpress build apt:6.12)\"");
	}
	if (source_of_build(&tests->source, tests->kernel.tree, &tests->progress, err) ||
	    programs_prepare(&tests->programs, tests->arch, &tests->progress, err) ||
	    build_selftests(&tests->source, tests->arch, tests->programs.sysroot, NULL, &tests->all,
			    &tests->progress, err))
		return -1;
	return tests->all.count ?
		       0 :
		       error_set(err, STATUS_SKIP, "this source has no KVM selftests for %s",
				 tests->arch->name);
}

static int choose(const struct tests *tests, struct run_spec *spec, struct error *err)
{
	auto_strv struct strv usual = {};

	strv_for_each(name, &spec->only) {
		if (strv_contains(&tests->all, name))
			continue;
		error_usage(err, "this source has no KVM selftest \"%.60s\" for %s", name,
			    tests->arch->name);
		return error_fix(err, "--list prints those that it has");
	}
	if (spec->only.count)
		return 0;
	selftest_list_usual(&usual);
	strv_for_each(name, &usual)
		if (strv_contains(&tests->all, name))
			strv_add(&spec->only, name);
	return spec->only.count ? 0 : error_usage(err, "name a selftest; --list prints them");
}

static int build(struct tests *tests, struct run_spec *spec, struct error *err)
{
	if (choose(tests, spec, err) ||
	    build_selftests(&tests->source, tests->arch, tests->programs.sysroot, &spec->only,
			    &tests->paths, &tests->progress, err))
		return -1;
	strv_for_each(path, &tests->paths) {
		strv_add_all(&spec->lab_files, "--program", path);
		strv_addf(&spec->lab_files, SELFTEST_FOLDER "%s", basename(path));
	}
	return 0;
}

/* "x86_64/svm_vmcall_test" is how the tree's Makefile names one. */
static int take_names(struct arguments *arguments, struct error *err)
{
	struct run_spec *spec = &arguments->spec;
	auto_strv struct strv names = {};

	strv_concat(&arguments->line.words, &spec->only);
	strv_for_each(word, &arguments->line.words)
		strv_split_list(&names, word);
	strv_free(&spec->only);
	strv_for_each(name, &names)
		strv_split_list(&spec->only, basename(name));
	if (spec->command.count && spec->only.count != 1)
		return error_usage(err,
				   "what follows -- goes to one selftest, so name exactly one");
	return 0;
}

static int selftest(struct arguments *arguments, struct error *err)
{
	struct run_spec *spec = &arguments->spec;
	struct tests tests = {};
	int code;

	spec->task = &selftest_task;
	progress_init(&tests.progress);
	interrupt_catch();
	code = take_names(arguments, err) ?: find_tests(&tests, spec, err);
	if (!code && !arguments->list)
		code = build(&tests, spec, err);
	progress_end(&tests.progress);
	for (size_t i = 0; arguments->list && i < tests.all.count; i++)
		puts(tests.all.items[i]);
	kernel_free(&tests.kernel);
	source_free(&tests.source);
	programs_free(&tests.programs);
	strv_free(&tests.all);
	strv_free(&tests.paths);
	return code || arguments->list ? code : launch(arguments, true, err);
}

const struct command selftest_command = {
	.name = "selftest",
	.summary = "Build a kernel tree's KVM selftests and run them in the lab, as KTAP",
	.example = "kvmpress selftest --kernel ~/linux dirty_log_test --set aging.driver=lru_gen",
	.words = NAMES_AND_ARGUMENTS,
	.flags = FLAGS_CI FLAGS_DEBUG "lab arch kernel set only list label output",
	.run = selftest,
};
