// SPDX-License-Identifier: MIT
/*
 * Checks the base, and then the steps in each MMU mode. The tip's checks run on a kernel with
 * gcov's counters, which is built first, as it shows what the lab's configuration leaves out.
 */
#include "campaign/series-checks.h"

#include <fnmatch.h>

#include "campaign/resume.h"
#include "campaign/reuse.h"
#include "campaign/series-files.h"
#include "check/checks-table.h"
#include "coverage/chosen-lines.h"
#include "result/checks.h"
#include "scenario/overrides.h"
#include "support/interrupt.h"

struct arch_work {
	struct series_work *all;
	const struct job_of_arch *job;
	struct series_arch *arch;
	size_t tip;
	char *tip_kernel, *tip_error; /* one of them is NULL */
	struct measurement measurement;
	left_out_list left_out;
};

int series_stopped(const struct verdict *verdict, enum status status, struct error *err)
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
static bool still_stands(const struct series_mode *mode, const struct series_step *step,
			 const struct run_spec *spec)
{
	const char *booted = json_text_at(step->result.host, "kernel_image/name");
	bool cut_short = false;

	list_for_each(check, &step->result.checks)
		cut_short |= check->verdict.status == STATUS_ERROR;
	return streq(basename(booted), basename(spec->kernel)) &&
	       counters_are_whole(spec->output, &step->result) &&
	       (!cut_short || series_step_fails(mode, step));
}

static int find_done(const struct series_mode *mode, struct series_step *step,
		     const struct run_spec *spec, bool *done, struct error *err)
{
	if (resume_find(spec->output, &step->result, done, err))
		return -1;
	if (!*done || still_stands(mode, step, spec))
		return 0;
	*done = false;
	result_free(&step->result);
	return resume_move_aside(spec->output, err);
}

int series_carry_out(const struct series_work *all, const struct run_spec *spec, bool is_base,
		     struct result *result, struct error *err)
{
	if (all->reuse_base && is_base)
		return reuse_or_run(spec, all->checks.output, result, err);
	return batch_run_child(spec, result);
}

static int run_once(struct series_work *all, const struct series_mode *mode,
		    struct series_step *step, const struct run_spec *spec, struct error *err)
{
	int status;
	bool done;

	if (find_done(mode, step, spec, &done, err))
		return -1;
	progress_end(&all->progress);
	fprintf(stderr, "checks: %s%s\n", spec->output, done ? " is done already" : "");
	if (done)
		return 0;
	status = series_carry_out(all, spec, !step->number, &step->result, err);
	if (status < 0)
		return -1;
	all->ended(&step->result);
	return kernel_had_its_say(status) && !interrupt_signal() ?
		       0 :
		       series_stopped(&step->result.verdict, status, err);
}

/* "v2/x86_64/3", and for the second mode "v2/x86_64/3-mmu2". */
static char *folder_of(const struct arch_work *work, size_t index, size_t number)
{
	auto_free char *first =
		xasprintf("%s/%s/%zu", work->all->checks.output, work->arch->name, number);

	return index ? xasprintf("%s-mmu%zu", first, index + 1) : xstrdup(first);
}

/* In the mode @index. The patches may add what probe.require names, or what a check needs. */
static int check(struct arch_work *work, size_t index, struct series_step *step, struct error *err)
{
	auto_free char *folder = folder_of(work, index, step->number);
	auto_free char *append =
		index ? xasprintf("lab.append=%s", work->job->modes.items[index]) : NULL;
	bool is_tip = step->number == work->tip, counts = is_tip && work->measurement.root;
	struct run_spec spec = work->all->checks;
	auto_strv struct strv overrides = {};

	strv_for_each(setting, &spec.overrides)
		if (is_tip || !same_key(setting, REQUIRE_CHECK))
			strv_add(&overrides, setting);
	if (append)
		overrides_replace(&overrides, append);
	spec.overrides = overrides;
	spec.fail_if_mendable &= is_tip;
	spec.arch = work->arch->name;
	spec.kernel = counts ? work->measurement.kernel : step->kernel;
	spec.counters = counts ? work->measurement.root : NULL;
	spec.output = folder;
	if (run_once(work->all, work->arch->modes.items[index], step, &spec, err))
		return -1;
	return counts ? measure_add_run(&work->measurement, folder, &step->result, err) : 0;
}

/* Gives either a kernel, or the reason why a patched one does not compile. */
static int build(struct arch_work *work, size_t number, char **kernel, char **compile_error,
		 struct error *err)
{
	struct series_work *all = work->all;

	*kernel = build_kernel(all->source, all->source->steps.items[number], work->job->arch,
			       &work->job->fragments, &all->progress, err);
	if (*kernel)
		return 0;
	if (err->status == STATUS_FAIL && number) {
		*compile_error = xstrdup(err->text);
		return 0;
	}
	err->status = err->status == STATUS_FAIL ? STATUS_INVALID : err->status;
	return number ? error_wrap(err, "patch %zu", number) : error_wrap(err, "the base");
}

static int prepare_tip(struct arch_work *work, struct error *err)
{
	const char *base = series_first_mode(work->arch)->steps.items[0]->kernel;
	struct measurement *measurement = &work->measurement;
	struct series_work *all = work->all;

	if (build(work, work->tip, &work->tip_kernel, &work->tip_error, err))
		return -1;
	if (!work->tip_kernel)
		return 0;
	build_list_unmet(work->tip_kernel, &work->arch->unmet);
	work->arch->config = build_read_record(work->tip_kernel, ".config", err);
	if (!work->arch->config ||
	    series_compare_warnings(all->result, base, work->tip_kernel, err) ||
	    measure_init(measurement, all->source, source_tip(all->source), work->job->arch,
			 work->tip_kernel, &all->progress, err) ||
	    choose_changed_lines(&measurement->chosen, &measurement->sources,
				 all->source->steps.items[0]->tree, all->result->diff, err) ||
	    measure_build(measurement, err))
		return -1;
	series_files_sort(all->result, measurement, &all->planned, &work->left_out);
	return 0;
}

static int build_step(struct arch_work *work, struct series_step *step, struct error *err)
{
	struct series_work *all = work->all;

	if (step->number == work->tip) {
		replace_string(&step->kernel, work->tip_kernel);
		replace_string(&step->compile_error, work->tip_error);
	} else if (build(work, step->number, &step->kernel, &step->compile_error, err)) {
		return -1;
	}
	if (step->kernel && series_files_compile(all->result, &work->left_out, all->source,
						 all->source->steps.items[step->number],
						 work->job->arch, &all->progress, err)) {
		if (err->status != STATUS_FAIL)
			return -1;
		step->compile_error = xstrdup(err->text);
	}
	if (step->compile_error)
		progress_note(&all->progress, "%s", step->compile_error);
	return 0;
}

static int do_step(struct arch_work *work, size_t number, struct error *err)
{
	struct series_mode *mode = series_first_mode(work->arch);
	struct series_step *step = list_add(&mode->steps);

	*step = (struct series_step){ number, work->all->source->steps.items[number]->title };
	if (!build_step(work, step, err) && (step->compile_error || !check(work, 0, step, err)))
		return 0;
	series_drop_last_step(mode);
	return -1;
}

static bool has_same_verdicts(const struct result *a, const struct result *b)
{
	list_for_each(check, &a->checks) {
		const struct check_result *other = list_find(&b->checks, check->name);

		if (other && other->verdict.status != check->verdict.status)
			return false;
	}
	return a->verdict.status == b->verdict.status;
}

/* Until it has run in this mode, the base has the result of the first. */
static int add_like(struct arch_work *work, size_t index, const struct series_step *model,
		    struct error *err)
{
	struct series_mode *mode = work->arch->modes.items[index];
	struct series_step *step = list_add(&mode->steps);
	auto_free char *folder = folder_of(work, 0, 0);
	bool done;

	*step = (struct series_step){ model->number, model->title, xstrdup(model->kernel) };
	if (!(step->number ? check(work, index, step, err) :
			     resume_find(folder, &step->result, &done, err)))
		return 0;
	series_drop_last_step(mode);
	return -1;
}

/* The base is needed only to tell whose fault something is. */
static int do_mode(struct arch_work *work, size_t index, struct error *err)
{
	struct series_mode *mode = list_add(&work->arch->modes);
	struct series_step *base;
	bool all_is_well = true;
	int result = 0;

	mode->mmu = work->job->arch->lab.mmu_names[index];
	mode->name = xasprintf("%s with %s", work->arch->name, mode->mmu);
	list_for_each(model, &series_first_mode(work->arch)->steps)
		if (!result && !model->compile_error)
			result = add_like(work, index, model, err);
	list_for_each(step, &mode->steps)
		all_is_well &= !step->result.verdict.status &&
			       has_same_verdicts(&step->result, &mode->steps.items[0]->result);
	if (all_is_well)
		return result;
	base = mode->steps.items[0];
	result_free(&base->result);
	result = result ?: check(work, index, base, err);
	while (result && mode->steps.count)
		series_drop_last_step(mode);
	return result;
}

static size_t count_modes(const struct arch_work *work)
{
	bool wanted = work->all->every_mode;

	list_for_each(file, &work->measurement.chosen.files)
		wanted |= !fnmatch(work->job->arch->lab.mmu_files ?: "", file->name, 0);
	return wanted && !series_tip(series_first_mode(work->arch))->compile_error ?
		       MAX(work->job->modes.count, 1) :
		       1;
}

static void conclude(struct arch_work *work)
{
	const struct series_mode *mode = series_first_mode(work->arch);
	const struct run_spec *checks = &work->all->checks;
	const struct checks_done done = {
		work->job->arch,
		work->arch->config,
		json_text_at(series_tip(mode)->result.host, "cpu/flags"),
		&work->all->planned,
		.every_mode = work->arch->modes.count > 1,
		.linux_guest = checks_need_linux(checks),
		.only_some = checks->only.count,
	};

	if (series_tip(mode)->compile_error)
		return;
	measure_judge(&work->measurement, &done, &work->arch->coverage);
	coverage_merge(&work->all->result->coverage, &work->arch->coverage);
}

static int do_modes(struct arch_work *work, struct error *err)
{
	if (do_step(work, 0, err) || prepare_tip(work, err))
		return -1;
	for (size_t i = work->all->each ? 1 : work->tip; i && i <= work->tip; i++)
		if (do_step(work, i, err))
			return -1;
	for (size_t i = 1; i < count_modes(work); i++)
		if (do_mode(work, i, err))
			return -1;
	conclude(work);
	return 0;
}

int series_check_arch(struct series_work *all, const struct job_of_arch *job,
		      struct series_arch *arch, struct error *err)
{
	struct arch_work work = { all, job, arch, all->source->steps.count - 1 };
	int result;

	list_add(&arch->modes)->name = xstrdup(arch->name);
	result = do_modes(&work, err);
	series_files_free(&work.left_out);
	measure_free(&work.measurement);
	free(work.tip_kernel);
	free(work.tip_error);
	return result;
}
