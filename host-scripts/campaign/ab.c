// SPDX-License-Identifier: MIT
/* Lays out the runs of kvmpress ab, carries them out, and resumes them after an interruption. */
#include "campaign/ab.h"

#include "campaign/inputs.h"
#include "campaign/resume.h"
#include "scenario/matrix.h"
#include "support/interrupt.h"
#include "workload/workload.h"

/* What host_is_steady() will say of its lab. One CPU allows only one node. */
static bool counts_refaults(const struct scenario *scenario)
{
	for_each_written_phase(phase, scenario)
		if (!phase->workload->has_own_pressure)
			return false;
	return lab_swaps_to_ram(scenario) && !lab_uses_kvm(scenario) && scenario->lab.cpus == 1 &&
	       !pressure_is_by_node(scenario) && !has_aging_driver(scenario);
}

static bool is_counted(const struct scenario *scenario)
{
	return lab_is_counted(scenario) || counts_refaults(scenario);
}

bool spec_is_counted(const struct run_spec *spec)
{
	return !spec->native && spec_scenario_is(spec, is_counted);
}

static bool chooses_variant(const struct strv *settings)
{
	return settings->count && same_key(settings->items[0], "scenario.variant");
}

/* The scenario's variants are what ab varies or, if something else is, the points of a sweep. */
static int add_variants(const struct run_spec *base, struct ab_order *order, struct error *err)
{
	bool vary = !order->varied.count && order->kernels.count < 2;
	auto_strv struct strv names = {};

	if (spec_list_variants(
		    &(struct run_spec){ base->task, base->scenario, .overrides = base->overrides },
		    &names, err))
		return -1;
	if (!names.count || chooses_variant(&order->varied) || chooses_variant(&order->sweeps))
		return 0;
	if (!vary && order->sweeps.count) {
		error_usage(err, "the scenario's variants would be a second sweep");
		return error_fix(err, "choose one: --set scenario.variant=%s", names.items[0]);
	}
	strv_for_each(name, &names)
		strv_addf(vary ? &order->varied : &order->sweeps, "scenario.variant=%s", name);
	if (vary && !order->labels.count)
		strv_concat(&order->labels, &names);
	return 0;
}

/* Of two values for a key the last would win, and the sides would be the same. */
static int check_clashes(const struct run_spec *base, const struct ab_order *order,
			 struct error *err)
{
	for (size_t i = 0; i < order->sweeps.count; i++)
		for (size_t j = 0; j < i; j++)
			if (streq(order->sweeps.items[i], order->sweeps.items[j]))
				return error_usage(err, "--sweep %s is given twice; keep one",
						   order->sweeps.items[i]);
	strv_for_each(varied, &order->varied) {
		if (base->duration && same_key(varied, "scenario.duration"))
			return error_usage(err, "--duration would undo --vary %s; keep one",
					   varied);
		strv_for_each(sweep, &order->sweeps)
			if (settings_clash(varied, sweep))
				return error_usage(err, "%s and %s set the same key; keep one",
						   varied, sweep);
	}
	return 0;
}

static int choose_labels(struct strv *labels, const struct ab_order *order, struct error *err)
{
	const struct strv *variants = order->varied.count ? &order->varied : &order->kernels;

	if (order->varied.count && order->kernels.count > 1) {
		error_usage(err, "vary one thing: the kernel, or a key");
		return error_fix(err,
				 "to compare the kernels at several values of a key, use --sweep");
	}
	if (variants->count < 2) {
		error_usage(err, "give --kernel or --vary once for each of at least two variants");
		return error_fix(
			err, "as in: --vary pressure.overcommit=1.5 --vary pressure.overcommit=4");
	}
	if (order->labels.count && order->labels.count != variants->count)
		return error_usage(err,
				   "give --label once for each of the %zu variants, or not at all",
				   variants->count);
	/* The same variant twice shows the noise. */
	strv_for_each(given, order->labels.count ? &order->labels : variants) {
		auto_free char *name = make_one_line(xstrdup(given));

		if (strv_contains(labels, name))
			strv_addf(labels, "%s (%zu)", name, labels->count + 1);
		else
			strv_add(labels, name);
	}
	return 0;
}

/* Each round starts one variant later than the last, so that each takes each place as often. */
static void add_run(struct schedule *schedule)
{
	const struct ab_order *order = schedule->order;
	size_t number = schedule->batch.runs.count;
	size_t variants = schedule->labels.count, round = number / schedule->round;
	size_t point = number % schedule->round / variants, variant = (number + round) % variants;
	const char *sweep = order->sweeps.count ? order->sweeps.items[point] : NULL;
	const char *label = schedule->labels.items[variant];
	auto_free char *name = xasprintf("%s%s%s", label, sweep ? " at " : "", sweep ?: "");
	auto_text struct text folder = {};
	struct run_spec *spec;

	if (sweep) {
		batch_name_folder(&folder, point, sweep);
		text_addf(&folder, "/");
	}
	batch_name_folder(&folder, variant, label);
	text_addf(&folder, "/%zu", round + 1);
	spec = batch_add(&schedule->batch, schedule->base, name, folder.data);
	replace_string(&spec->label, label);
	replace_string(&spec->sweep, sweep);
	if (order->varied.count)
		overrides_add(&spec->overrides, order->varied.items[variant]);
	else
		replace_string(&spec->kernel, order->kernels.items[variant]);
}

static void add_rounds(struct schedule *schedule, uint64_t rounds)
{
	for (size_t i = 0; i < rounds * schedule->round; i++)
		add_run(schedule);
}

int schedule_make(struct schedule *schedule, const struct run_spec *base, struct ab_order *order,
		  struct error *err)
{
	*schedule = (struct schedule){ .base = base, .order = order };
	batch_init(&schedule->batch, base, NULL);
	if (add_variants(base, order, err) || choose_labels(&schedule->labels, order, err) ||
	    check_clashes(base, order, err))
		return -1;
	schedule->round = MAX(order->sweeps.count, 1) * schedule->labels.count;
	add_rounds(schedule, order->rounds);
	return 0;
}

void schedule_free(struct schedule *schedule)
{
	batch_free(&schedule->batch);
	strv_free(&schedule->labels);
	verdict_free(&schedule->stop);
	free(schedule->mark);
}

int schedule_check_keys(const struct schedule *schedule, struct error *err)
{
	auto_strv struct strv unused = {};

	for (size_t i = 0; i < schedule->round; i++)
		if (spec_list_variants(&schedule->batch.runs.items[i]->spec, &unused, err))
			return -1;
	return 0;
}

static void add_command(struct text *out, const char *program, const struct run_spec *spec,
			bool with_folder)
{
	auto_strv struct strv argv = {};
	auto_free char *line = NULL;

	strv_add(&argv, program);
	spec_to_arguments(spec, &argv);
	if (with_folder)
		strv_add_all(&argv, "-o", spec->output);
	line = strv_join(&argv);
	text_addf(out, "%s", line);
	if (spec->native && spec->kernel)
		text_addf(out, " # on %s", spec->kernel);
}

char *schedule_commands(const struct schedule *schedule, const char *program, const char *joint)
{
	struct text out = {};
	size_t count = 0;

	list_for_each(run, &schedule->batch.runs) {
		add_command(&out, program, &run->spec, true);
		text_addf(&out, "%s", ++count % schedule->labels.count ? joint : "\n");
	}
	return text_steal(&out);
}

/* Adds the inputs of @count runs, from the one at @first. */
static int add_inputs(struct text *out, const struct schedule *schedule, size_t first, size_t count,
		      struct error *err)
{
	auto_strv struct strv lines = {};

	for (size_t i = first; i < first + count; i++)
		if (inputs_list(&schedule->batch.runs.items[i]->spec, &lines, err))
			return -1;
	strv_for_each(line, &lines)
		text_addf(out, "%s\n", line);
	return 0;
}

/* The first round's commands and inputs, and the scenario. More rounds may be added later. */
static char *describe(const struct schedule *schedule, struct error *err)
{
	auto_text struct text out = {};

	for (size_t i = 0; i < schedule->round; i++) {
		add_command(&out, "kvmpress", &schedule->batch.runs.items[i]->spec, false);
		text_addf(&out, "\n");
	}
	if (add_inputs(&out, schedule, 0, schedule->round, err))
		return NULL;
	text_addf(&out, "\n%s", schedule->batch.scenario_text ?: "");
	return text_steal(&out);
}

/* A kernel may be rebuilt between two runs. */
static int check_inputs(const struct schedule *schedule, size_t index, struct error *err)
{
	auto_text struct text now = {};

	return add_inputs(&now, schedule, index, 1, err) ?:
		       resume_check_inputs(schedule->batch.root, schedule->mark, text_str(&now),
					   err);
}

static bool extend(struct schedule *schedule)
{
	const struct more_rounds *more = &schedule->order->more;

	if (!more->undecided || schedule->batch.runs.count >= MOST_COUNTED_RUNS * schedule->round ||
	    !more->undecided(schedule->batch.root, strv_first(&schedule->labels), more->gate))
		return false;
	fprintf(stderr, "the runs so far leave the gate undecided, so more follow\n");
	add_rounds(schedule, COUNTED_RUNS);
	return true;
}

int schedule_run_with(struct schedule *schedule, const struct runner *runner, struct error *err)
{
	const struct batch *batch = &schedule->batch;

	for (size_t i = 0; i < batch->runs.count || extend(schedule); i++) {
		const struct run_spec *spec = &batch->runs.items[i]->spec;
		struct result result = {};
		bool done;
		int code;

		if (interrupt_check(err) || resume_find(spec->output, NULL, &done, err))
			return -1;
		fprintf(stderr, "run %zu of %zu: %s%s\n", i + 1, batch->runs.count, spec->output,
			done ? " is done already" : "");
		if (done)
			continue;
		if (check_inputs(schedule, i, err))
			return -1;
		code = runner->run(runner->context, spec, &result, err);
		runner->ended(&result);
		if (!kernel_had_its_say(code))
			verdict_copy(&schedule->stop, &result.verdict);
		result_free(&result);
		if (interrupt_signal())
			return STATUS_INTERRUPTED;
		if (!kernel_had_its_say(code))
			return code;
	}
	return 0;
}

int schedule_open(struct schedule *schedule, struct error *err)
{
	if (!schedule->batch.unnamed && resume_check_root(schedule->batch.root, AB_MARK, err))
		return -1;
	schedule->mark = describe(schedule, err);
	return schedule->mark ? resume_open(&schedule->batch, AB_MARK, schedule->mark, err) : -1;
}

int schedule_run(struct schedule *schedule, const struct runner *runner, struct error *err)
{
	auto_close int lock = schedule_open(schedule, err);

	return lock < 0 ? -1 : schedule_run_with(schedule, runner, err);
}
