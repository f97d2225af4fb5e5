// SPDX-License-Identifier: MIT
/* Takes a patch series through its builds and runs, one architecture after another. */
#include "campaign/series.h"

#include "campaign/inputs.h"
#include "campaign/resume.h"
#include "kernel/changes.h"
#include "kernel/symbols.h"
#include "launch/setup.h"
#include "result/checks.h"
#include "scenario/matrix.h"
#include "support/interrupt.h"

/* What the folder was started with. */
#define MARK "series.txt"
#define COST_SCENARIO "aging-cost"

struct job_of_arch {
	const struct arch *arch;
	struct strv fragments;
};

struct series {
	const struct series_order *order;
	struct kernel_source *source;
	struct series_result *result;
	void (*ended)(const struct result *result);
	LIST_OF(struct job_of_arch) arches;
	struct run_spec checks;
	struct strv inputs; /* the files that --set names */
	struct progress progress;
};

/* Checks all that can be checked before the first build. */
static int add_arch(struct series *series, const char *name, struct error *err)
{
	struct run_spec spec = series->checks;
	auto_setup struct setup *setup = NULL;
	struct job_of_arch *job;

	spec.arch = name;
	setup = setup_load(&spec, err);
	if (!setup || setup_plan(setup, err))
		return -1;
	if (setup->order.bundle)
		return bundle_refuse("kvmpress series", err);
	list_for_each(other, &series->arches)
		if (other->arch == setup->order.arch)
			return error_usage(err, "--arch %s is given twice; keep one", name);
	job = list_add(&series->arches);
	job->arch = setup->order.arch;
	return inputs_list_named(&spec, &series->inputs, err) ?:
		       build_list_fragments(&job->fragments, &series->order->build.configs,
					    job->arch, err);
}

static char *write_command(const struct series *series)
{
	const struct series_order *order = series->order;
	const char *revision = order->build.revision;
	auto_strv struct strv argv = {};

	strv_add_all(&argv, "kvmpress", "series", order->build.source);
	if (revision && order->build.patches.count)
		strv_add(&argv, "--rev");
	strv_add_all(&argv, revision);
	strv_for_each(patch, &order->build.patches)
		strv_add_all(&argv, "--patch", patch);
	strv_for_each(config, &order->build.configs)
		strv_add_all(&argv, "--config", config);
	list_for_each(job, &series->arches)
		strv_add_all(&argv, "--arch", job->arch->name);
	strv_add_all(&argv, order->each ? "--each" : NULL);
	if (!order->cost_runs)
		strv_add(&argv, "--no-cost");
	else if (!order->more.undecided)
		strv_addf(&argv, "--runs=%lu", (unsigned long)order->cost_runs);
	if (order->gate)
		strv_add_all(&argv, "--fail-if-worse", order->gate);
	spec_add_flags(&series->checks, &argv);
	return strv_join(&argv);
}

/* All that decides a run. --each, --runs and more architectures only add runs. */
static char *describe(const struct series *series)
{
	auto_strv struct strv flags = {};
	auto_free char *line = NULL;
	struct text out = {};

	spec_add_flags(&series->checks, &flags);
	line = strv_join(&flags);
	text_addf(&out, "%s\n", line);
	strv_for_each(config, &series->order->build.configs) {
		auto_free char *hash = build_hash_config(config);

		text_addf(&out, "config %s\n", hash ?: config);
	}
	strv_for_each(input, &series->inputs)
		text_addf(&out, "%s\n", input);
	list_for_each(step, &series->source->steps)
		text_addf(&out, "tree %s\n", step->tree);
	return text_steal(&out);
}

static int read_source(struct series *series, struct error *err)
{
	struct kernel_source *source = series->source;
	struct series_result *result = series->result;
	auto_free char *diff = NULL, *seed = NULL;

	if (source_import(source, &series->order->build, &series->progress, err) ||
	    !(diff = source_diff(source, err)))
		return -1;
	changes_list_functions(diff, &result->functions);
	result->base = source->steps.items[0]->title;
	for (size_t i = 1; i < source->steps.count; i++)
		strv_add(&result->titles, source->steps.items[i]->title);
	/* Every step gets the same choices, and so does a run that is resumed. */
	seed = xasprintf("%.6s", source_tip(source)->tree);
	if (!series->checks.seed)
		series->checks.seed = xasprintf("%lu", strtoul(seed, NULL, 16));
	result->command = write_command(series);
	return 0;
}

/* Adds to @reach the functions that can be probed, and notes why the others cannot. */
static int find_places(struct series *series, struct series_arch *arch, const char *kernel,
		       struct strv *reach, struct error *err)
{
	const struct strv *functions = &series->result->functions;
	auto_free char *vmlinux = symbols_find(kernel, "");
	auto_strv struct strv places = {};
	bool known = !symbols_list_entries(vmlinux ?: kernel, functions, &places, &series->progress,
					   err);

	if (!known && err->status == STATUS_INTERRUPTED)
		return -1;
	for (size_t i = 0; i < functions->count; i++) {
		if (known && *places.items[i])
			strv_addf(reach, "%s %s", functions->items[i], places.items[i]);
		else
			list_get(&arch->unprobed, functions->items[i])->text =
				xstrdup(known ? NO_CODE : err->text);
	}
	return 0;
}

static int stopped(const struct verdict *verdict, enum status status, struct error *err)
{
	auto_free char *reason = verdict_headline(verdict);

	if (interrupt_signal())
		return error_set(err, STATUS_INTERRUPTED, "interrupted");
	return error_set(err, status, "a run could not be done%s%s", *reason ? ": " : "", reason);
}

/*
 * A kernel's folder is named by all that went into it, such as the compiler. A run that an error
 * cut short after a failure stands only if that failure is the patches' own.
 */
static bool still_stands(const struct series_arch *arch, const struct series_step *step)
{
	const char *booted = json_text_at(step->result.host, "kernel_image/name");
	bool cut_short = false;

	list_for_each(check, &step->result.checks)
		cut_short |= check->verdict.status == STATUS_ERROR;
	return streq(basename(booted), basename(step->kernel)) &&
	       (!cut_short || series_step_fails(arch, step));
}

static int find_done(const struct series_arch *arch, struct series_step *step, const char *folder,
		     bool *done, struct error *err)
{
	if (resume_find(folder, &step->result, done, err))
		return -1;
	if (!*done || still_stands(arch, step))
		return 0;
	*done = false;
	result_free(&step->result);
	return resume_move_aside(folder, err);
}

static int check(struct series *series, const struct series_arch *arch, struct series_step *step,
		 const struct run_spec *spec, struct error *err)
{
	enum status status;
	bool done;

	if (find_done(arch, step, spec->output, &done, err))
		return -1;
	progress_end(&series->progress);
	fprintf(stderr, "checks: %s%s\n", spec->output, done ? " is done already" : "");
	if (done)
		return 0;
	status = batch_run_child(spec, &step->result);
	series->ended(&step->result);
	return kernel_had_its_say(status) && !interrupt_signal() ?
		       0 :
		       stopped(&step->result.verdict, status, err);
}

/* What probe.require names may be a function that the patches add. */
static void choose_overrides(const struct strv *all, bool is_tip, struct strv *chosen)
{
	strv_for_each(setting, all)
		if (is_tip || !same_key(setting, REQUIRE_CHECK))
			strv_add(chosen, setting);
}

static int do_step(struct series *series, const struct job_of_arch *job, struct series_arch *arch,
		   size_t number, struct error *err)
{
	const struct source_step *source = series->source->steps.items[number];
	struct series_step *step = list_add(&arch->steps);
	auto_free char *folder = xasprintf("%s/%s/%zu", series->checks.output, arch->name, number);
	auto_strv struct strv reach = {}, overrides = {};
	bool is_tip = source == source_tip(series->source);
	struct run_spec spec = series->checks;

	*step = (struct series_step){ number, source->title };
	step->kernel = build_kernel(series->source, source, job->arch, &job->fragments,
				    &series->progress, err);
	if (!step->kernel && err->status == STATUS_FAIL && number) {
		step->compile_error = xstrdup(err->text);
		progress_note(&series->progress, "%s", err->text);
		return 0;
	}
	if (!step->kernel) {
		err->status = err->status == STATUS_FAIL ? STATUS_INVALID : err->status;
		return number ? error_wrap(err, "patch %zu", number) : error_wrap(err, "the base");
	}
	if (is_tip)
		build_list_unmet(step->kernel, &arch->unmet);
	if (is_tip && find_places(series, arch, step->kernel, &reach, err))
		return -1;
	spec.arch = arch->name;
	spec.kernel = step->kernel;
	spec.output = folder;
	spec.reach = reach;
	choose_overrides(&series->checks.overrides, is_tip, &overrides);
	spec.overrides = overrides;
	return check(series, arch, step, &spec, err);
}

/* Those that say how the host is booted and set. The others are about the checks' guests. */
static void choose_cost_overrides(const struct strv *all, struct strv *chosen)
{
	strv_for_each(setting, all)
		for_each_entry(key, STRINGS("host.lru_gen", "lab.append", "lab.timeout"))
			if (same_key(setting, key))
				strv_add(chosen, setting);
}

static int compare_cost(struct series *series, struct series_arch *arch, struct error *err)
{
	struct run_spec spec = { &phases_task, COST_SCENARIO, .arch = arch->name };
	struct ab_order ab = { .rounds = series->order->cost_runs, .more = series->order->more };
	struct schedule schedule = {};
	int code;

	progress_end(&series->progress);
	spec.output = arch->cost = xasprintf("%s/%s/cost", series->checks.output, arch->name);
	choose_cost_overrides(&series->checks.overrides, &spec.overrides);
	strv_add_all(&ab.kernels, arch->steps.items[0]->kernel, series_tip(arch)->kernel);
	strv_add_all(&ab.labels, BASE_LABEL, TIP_LABEL);
	code = schedule_make(&schedule, &spec, &ab, err) ?:
		       schedule_run(&schedule, series->ended, err);
	if (code > 0)
		code = stopped(&schedule.stop, code, err);
	schedule_free(&schedule);
	strv_free(&spec.overrides);
	strv_free(&ab.kernels);
	strv_free(&ab.labels);
	return code;
}

static int do_arch(struct series *series, const struct job_of_arch *job, struct error *err)
{
	struct series_arch *arch = list_add(&series->result->arches);
	size_t tip = series->source->steps.count - 1;

	arch->name = job->arch->name;
	for (size_t i = 0; i <= tip; i++) {
		if ((series->order->each || !i || i == tip) && do_step(series, job, arch, i, err)) {
			series_drop_last_step(arch);
			return -1;
		}
	}
	/* What a broken kernel costs is of no interest. */
	if (!series->order->cost_runs || series_step_fails(arch, series_tip(arch)) ||
	    series_changes_nothing(arch))
		return 0;
	return compare_cost(series, arch, err);
}

/* Returns a descriptor that keeps other commands out, or -1. */
static int open_root(struct series *series, struct error *err)
{
	auto_free char *wanted = describe(series);
	struct batch batch;
	int lock;

	batch_init(&batch, &series->checks, NULL);
	lock = resume_open(&batch, MARK, wanted, err);
	if (lock >= 0) {
		replace_string(&series->checks.output, batch.root);
		series->result->root = xstrdup(batch.root);
	}
	batch_free(&batch);
	return lock;
}

static int run(struct series *series, struct error *err)
{
	const struct strv *names = &series->order->arches;
	auto_close int lock = -1;

	if (series->checks.output && resume_check_root(series->checks.output, MARK, err))
		return -1;
	for (size_t i = 0; i < MAX(names->count, 1); i++)
		if (add_arch(series, names->count ? names->items[i] : NULL, err))
			return -1;
	if (read_source(series, err) || (lock = open_root(series, err)) < 0)
		return -1;
	list_for_each(job, &series->arches)
		if (do_arch(series, job, err))
			return -1;
	return 0;
}

int series_run(const struct series_order *order, struct kernel_source *source,
	       struct series_result *result, void (*ended)(const struct result *result),
	       struct error *err)
{
	struct series series = { order, source, result, ended };
	int code;

	spec_copy(&series.checks, &order->checks);
	progress_init(&series.progress);
	code = run(&series, err);
	progress_end(&series.progress);
	list_for_each(job, &series.arches)
		strv_free(&job->fragments);
	list_free(&series.arches);
	strv_free(&series.inputs);
	spec_free(&series.checks);
	return code;
}
