// SPDX-License-Identifier: MIT
/* Takes a patch series through its builds and runs, one architecture after another. */
#include "campaign/series.h"

#include "campaign/cells.h"
#include "campaign/inputs.h"
#include "campaign/resume.h"
#include "campaign/series-checks.h"
#include "launch/setup.h"
#include "scenario/overrides.h"

/* What the folder was started with. */
#define MARK "series.txt"

static const struct {
	const char *scenario, *folder;
} comparisons[SERIES_COMPARISONS] = {
	[SERIES_COST] = { "aging-cost", "cost" },
	[SERIES_RECLAIM] = { "reclaim-quality", "reclaim" },
};

struct series {
	const struct series_order *order;
	struct series_work work;
	LIST_OF(struct job_of_arch) arches;
	struct strv inputs; /* the files that --set names */
};

/* Checks all that can be checked before the first build. */
static int add_arch(struct series *series, const char *name, struct error *err)
{
	struct run_spec spec = series->work.checks;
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
	strv_add(&series->work.planned, job->arch->name);
	cells_list_mmu_modes(setup, &job->modes);
	for_each_entry(word, job->arch->kvm_parameters)
		if (strstr(setup->scenario.lab.append, word) && !series->work.every_mode)
			strv_free(&job->modes);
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
	strv_add_all(&argv, order->every_mode ? "--matrix=mmu" : NULL);
	if (series->work.result->least_coverage)
		strv_addf(&argv, "--min-coverage=%g", series->work.result->least_coverage);
	if (!order->cost_runs)
		strv_add(&argv, "--no-cost");
	else if (!order->more.undecided)
		strv_addf(&argv, "--runs=%lu", (unsigned long)order->cost_runs);
	strv_add_all(&argv, order->no_reclaim ? "--no-reclaim" : NULL);
	if (order->gate)
		strv_add_all(&argv, "--fail-if-worse", order->gate);
	spec_add_flags(&series->work.checks, &argv);
	return strv_join(&argv);
}

/* All that decides a run. --each, --matrix, --runs and more architectures only add runs. */
static char *describe(const struct series *series)
{
	auto_strv struct strv flags = {};
	auto_free char *line = NULL;
	struct text out = {};

	spec_add_flags(&series->work.checks, &flags);
	line = strv_join(&flags);
	text_addf(&out, "%s\n", line);
	strv_for_each(config, &series->order->build.configs) {
		auto_free char *hash = build_hash_config(config);

		text_addf(&out, "config %s\n", hash ?: config);
	}
	strv_for_each(input, &series->inputs)
		text_addf(&out, "%s\n", input);
	list_for_each(step, &series->work.source->steps)
		text_addf(&out, "tree %s\n", step->tree);
	return text_steal(&out);
}

static int read_source(struct series *series, struct error *err)
{
	struct kernel_source *source = series->work.source;
	struct series_result *result = series->work.result;
	auto_free char *seed = NULL;

	if (source_import(source, &series->order->build, &series->work.progress, err) ||
	    !(result->diff = source_diff(source, err)))
		return -1;
	result->base = source->steps.items[0]->title;
	for (size_t i = 1; i < source->steps.count; i++)
		strv_add(&result->titles, source->steps.items[i]->title);
	/* Every step gets the same choices, and so does a run that is resumed or reused. */
	seed = xasprintf("%.6s", series->order->reuse_base ? source->steps.items[0]->tree :
							     source_tip(source)->tree);
	if (!series->work.checks.seed)
		series->work.checks.seed = xasprintf("%lu", strtoul(seed, NULL, 16));
	result->command = write_command(series);
	return 0;
}

/* Those that say how the host is booted and set. The others are about the checks' guests. */
static void choose_overrides(const struct strv *all, struct strv *chosen)
{
	strv_for_each(setting, all)
		for_each_entry(key, STRINGS("host.lru_gen", "host.set", "lab.append", "lab.qemu",
					    "lab.timeout"))
			if (same_key(setting, key))
				strv_add(chosen, setting);
}

static int run_side(void *context, const struct run_spec *spec, struct result *result,
		    struct error *err)
{
	return series_carry_out(context, spec, streq(spec->label, BASE_LABEL), result, err);
}

static int compare(struct series *series, struct series_arch *arch, enum series_comparison which,
		   struct error *err)
{
	struct run_spec spec = { &phases_task, comparisons[which].scenario, .arch = arch->name };
	struct ab_order ab = { .rounds = series->order->cost_runs, .more = series->order->more };
	const struct series_mode *mode = series_first_mode(arch);
	const struct runner runner = { run_side, &series->work, series->work.ended };
	struct schedule schedule = {};
	int code;

	progress_end(&series->work.progress);
	spec.output = arch->compared[which] = xasprintf("%s/%s/%s", series->work.checks.output,
							arch->name, comparisons[which].folder);
	choose_overrides(&series->work.checks.overrides, &spec.overrides);
	strv_add_all(&ab.kernels, mode->steps.items[0]->kernel, series_tip(mode)->kernel);
	strv_add_all(&ab.labels, BASE_LABEL, TIP_LABEL);
	code = schedule_make(&schedule, &spec, &ab, err) ?: schedule_run(&schedule, &runner, err);
	if (code > 0)
		code = series_stopped(&schedule.stop, code, err);
	schedule_free(&schedule);
	strv_free(&spec.overrides);
	strv_free(&ab.kernels);
	strv_free(&ab.labels);
	return code;
}

static int do_arch(struct series *series, const struct job_of_arch *job, struct error *err)
{
	struct series_arch *arch = list_add(&series->work.result->arches);
	bool fails = false;

	arch->name = job->arch->name;
	if (series_check_arch(&series->work, job, arch, err))
		return -1;
	list_for_each(mode, &arch->modes)
		fails |= series_step_fails(mode, series_tip(mode));
	/* What a broken kernel costs is of no interest. */
	if (!series->order->cost_runs || fails || series_changes_nothing(series_first_mode(arch)))
		return 0;
	if (compare(series, arch, SERIES_COST, err))
		return -1;
	return series->order->no_reclaim ? 0 : compare(series, arch, SERIES_RECLAIM, err);
}

/* Returns a descriptor that keeps other commands out, or -1. */
static int open_root(struct series *series, struct error *err)
{
	auto_free char *wanted = describe(series);
	struct batch batch;
	int lock;

	batch_init(&batch, &series->work.checks, NULL);
	lock = resume_open(&batch, MARK, wanted, err);
	if (lock >= 0) {
		replace_string(&series->work.checks.output, batch.root);
		series->work.result->root = xstrdup(batch.root);
	}
	batch_free(&batch);
	return lock;
}

static int run(struct series *series, struct error *err)
{
	const struct strv *names = &series->order->arches;
	auto_close int lock = -1;

	if (series->work.checks.output && resume_check_root(series->work.checks.output, MARK, err))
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
	struct series series = {
		order, { source, result, ended, order->each, order->every_mode, order->reuse_base }
	};
	int code;

	spec_copy(&series.work.checks, &order->checks);
	progress_init(&series.work.progress);
	code = run(&series, err);
	progress_end(&series.work.progress);
	list_for_each(job, &series.arches) {
		strv_free(&job->fragments);
		strv_free(&job->modes);
	}
	strv_free(&series.work.planned);
	list_free(&series.arches);
	strv_free(&series.inputs);
	spec_free(&series.work.checks);
	return code;
}
