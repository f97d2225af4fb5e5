// SPDX-License-Identifier: MIT
/* Turns the runs' series, percentiles and values into plots. */
#include "report/plot/plots.h"

#include <stdio.h>

#include "report/table/view.h"

#define MOST_LINES 10  /* of each label */
#define MOST_CHANGED 4 /* of many metrics, those whose runs are drawn as dots */
#define MOST_POINTS 400
#define MOST_SPANS 200 /* of each run */
#define TRACKS ARRAY_SIZE(tracks)

enum {
	OPS,
	P99,
	FIRST_COUNTER /* the other tracks are all rates of the host's counters */
};

static const struct track {
	const char *title, *source, *key;
} tracks[] = {
	[OPS] = { "Requests a second", "load", "ops" },
	[P99] = { "Latency: the worst p99 of a second, ms", "load", "latency_p99_ms" },
	{ "Host: swap-ins, pages a second", "host", "host.pswpin" },
	{ "Host: swap-outs, pages a second", "host", "host.pswpout" },
	{ "Host: kvm_age_hva events a second", "host", "host.kvm_age_hva" },
};

/* A run's series in equal stretches of time, which double in length whenever they run out. */
struct stretches {
	double seconds;
	struct stretch {
		double sum, weight;
	} of[TRACKS][MOST_POINTS];
	span_list steps;
};

/* Shallow copies of the runs that are drawn as lines. */
typedef LIST_OF(struct stored_run) run_list;

static void add_up(struct stretch *into, struct stretch more, size_t track)
{
	into->sum = track == P99 ? fmax(into->sum, more.sum) : into->sum + more.sum;
	into->weight = track == P99 ? fmax(into->weight, more.weight) : into->weight + more.weight;
}

static void widen(struct stretches *all)
{
	all->seconds *= 2;
	for (size_t t = 0; t < TRACKS; t++) {
		for (size_t i = 1; i < MOST_POINTS; i++) {
			struct stretch moved = all->of[t][i];

			all->of[t][i] = (struct stretch){};
			add_up(&all->of[t][i / 2], moved, t);
		}
	}
}

/* The host's lines cover each step from its start to its end, without a gap. */
static void take_step(span_list *steps, const char *name, double from, double to)
{
	struct plot_span *last = steps->count ? steps->items[steps->count - 1] : NULL;

	if (last && streq(last->name, name))
		last->to = fmax(last->to, to);
	else if (steps->count < MOST_SPANS)
		*list_add(steps) =
			(struct plot_span){ xstrdup(name), .from = fmin(fmax(from, 0), to), to };
}

/*
 * A load's line covers one second of one of the @guests, and the host's as many as it says. A value
 * is dropped if its line does not say when it was taken, or over how long.
 */
static void take_line(struct stretches *all, const json_t *line, size_t guests)
{
	struct number time = json_number_at(line, "time"),
		      seconds = json_number_at(line, "seconds");

	if (!time.known)
		return;
	time.value = fmin(fmax(time.value, 0), 1e9);
	while (time.value >= all->seconds * MOST_POINTS)
		widen(all);
	if (seconds.known && streq(json_get_text(line, "source"), "host"))
		take_step(&all->steps, json_get_text(line, "step"), time.value - seconds.value,
			  time.value);
	for (size_t t = 0; t < TRACKS; t++) {
		struct number value = json_number_at(line, tracks[t].key);
		struct number weight = t == OPS ? number_real(1 / (double)guests) :
				       t == P99 ? number_real(1) :
						  seconds;

		if (value.known && weight.known &&
		    streq(json_get_text(line, "source"), tracks[t].source))
			add_up(&all->of[t][(size_t)(time.value / all->seconds)],
			       (struct stretch){ value.value, weight.value }, t);
	}
}

static bool read_timeline(struct stretches *all, const struct stored_run *run)
{
	auto_free char *path = xasprintf("%s/series.jsonl", run->path);
	FILE *file = fopen(path, "re");
	char *text = NULL;
	size_t size = 0;

	if (!file)
		return false;
	all->seconds = 1;
	while (getline(&text, &size, file) > 0) {
		auto_json json_t *line = json_loads(text, 0, NULL);

		take_line(all, line, MAX(json_array_size(run->result.guests), 1));
	}
	free(text);
	fclose(file);
	return true;
}

/* Runs differ in pace, so each has a row of its own. */
static void add_phases(span_list *phases, span_list *steps, size_t colour)
{
	size_t row = phases->count ? phases->items[phases->count - 1]->row + 1 : 0;

	list_for_each(step, steps)
		if (*step->name && !streq(step->name, "(between)"))
			*list_add(phases) =
				(struct plot_span){ step->name, row, colour, step->from, step->to };
		else
			free(step->name);
	list_free(steps);
}

static void add_timeline(struct plot plots[TRACKS], span_list *phases,
			 const struct comparison *comparison, const struct stored_run *run)
{
	auto_free struct stretches *all = xcalloc(1, sizeof(*all));

	if (!read_timeline(all, run))
		samples_warn(comparison->samples,
			     "%s has no series.jsonl, so it is not plotted over time", run->path);
	add_phases(phases, &all->steps, run->owner->place);
	for (size_t t = comparison->hidden ? FIRST_COUNTER : 0; t < TRACKS; t++) {
		/* A longer gap starts a new line, so that none crosses the pause between phases. */
		for (size_t i = 0, line_ends = 0; i < MOST_POINTS; i++) {
			const struct stretch *stretch = &all->of[t][i];
			double time = ((double)i + 0.5) * all->seconds;

			/* The fraction of a second at the end of a step would give a wild rate. */
			if (stretch->weight <= (t == OPS ? 0 : 0.25))
				continue;
			if (i >= line_ends)
				plot_add_line(&plots[t], run->owner->place, run->path);
			plot_add_point(&plots[t], time, stretch->sum / stretch->weight);
			line_ends = i + 3;
		}
	}
}

/* The axis counts nines. A percentile means something only if a request lies beyond it. */
static void add_percentile(struct plot *plot, const char *percent, double ms, double requests)
{
	double beyond = 1 - strtod(percent, NULL) / 100;

	if (beyond * requests > 0.999)
		plot_add_point(plot, -log10(beyond), ms);
}

static void add_distribution(struct plot *plot, const struct result *result, const char *name)
{
	/* A result without latency_ms has three percentiles among its metrics. */
	static const char *const metrics[][2] = { { "50", "latency_p50_ms" },
						  { "99", "latency_p99_ms" },
						  { "99.9", "latency_p999_ms" } };
	const struct phase_result *phase = list_find(&result->phases, name);
	const struct metric *ops = result_metric(result, name, "ops");

	if (!phase || !ops)
		return;
	list_for_each(latency, &phase->latency_ms)
		add_percentile(plot, latency->name, latency->number.value, ops->value.value);
	for (size_t i = 0; !phase->latency_ms.count && i < ARRAY_SIZE(metrics); i++) {
		const struct metric *latency = result_metric(result, name, metrics[i][1]);

		if (latency)
			add_percentile(plot, metrics[i][0], latency->value.value, ops->value.value);
	}
}

static void plot_latency(struct text *out, const run_list *runs, const char *phase, bool emulated)
{
	struct plot plot = { "a line ends where its run has too few requests",
			     .logarithmic = true };

	strv_add_all(&plot.x_names, "least", "p90", "p99", "p99.9", "p99.99");
	list_for_each(run, runs) {
		plot_add_line(&plot, run->owner->place, run->path);
		add_distribution(&plot, &run->result, phase);
	}
	plot_finish(out, &plot, emulated, "Latency distribution in phase %s, ms", phase);
}

static void plot_values(struct text *out, const struct row *row)
{
	struct plot plot = { "", .dots = true };

	list_for_each(side, &row->sides) {
		strv_add(&plot.x_names, side->label->name);
		plot_add_line(&plot, side->label->place, side->label->name);
		/* The dots are in the order of the runs, so that a drift shows. */
		for (size_t i = 0; i < side->about.count; i++) {
			double shift = 0.4 * (((double)i + 0.5) / (double)side->about.count - 0.5);

			plot_add_point(&plot, (double)side->label->place + shift, side->values[i]);
		}
	}
	plot_finish(out, &plot, row->emulated, "Each run: %s%s%s", row->metric,
		    *row->unit ? ", " : "", row->unit);
}

/* Adds the label's first runs at @sweep to @runs, and plots their series. */
static void add_label(struct plot plots[TRACKS], span_list *phases, run_list *runs,
		      const struct comparison *comparison, const struct label *label,
		      const char *sweep)
{
	size_t count = 0, first = runs->count;

	list_for_each(run, &label->runs)
		if (streq(run->sweep, sweep) && count++ < MOST_LINES)
			*list_add(runs) = *run;
	if (count > MOST_LINES)
		samples_warn(comparison->samples,
			     "only the first %d runs of a label are drawn as lines", MOST_LINES);
	for (size_t i = first; i < runs->count; i++)
		add_timeline(plots, phases, comparison, runs->items[i]);
}

static void plot_times(struct text *out, const struct comparison *comparison, const char *sweep)
{
	const struct result *first = &samples_first_run(comparison->samples, sweep)->result;
	struct plot plots[TRACKS] = { [P99].logarithmic = true };
	span_list phases = {};
	run_list runs = {};
	double end = 0;

	list_for_each(label, &comparison->labels)
		add_label(plots, &phases, &runs, comparison, label, sweep);
	/* They share their axis of time. */
	for (size_t t = 0; t < TRACKS; t++)
		end = fmax(end, plots[t].x_max);
	list_for_each(phase, &phases)
		end = fmax(end, phase->to);
	for (size_t t = 0; t < TRACKS; t++) {
		plots[t].x_title =
			"seconds since the limit was set; each row of bars has the phases of one run";
		plots[t].spans = &phases;
		plots[t].x_max = end;
		plot_finish(out, &plots[t], result_is_emulated(first), "%s", tracks[t].title);
	}
	list_for_each(phase, &first->phases)
		if (phase->measured && !phase->workload && !comparison->hidden)
			plot_latency(out, &runs, phase->name, result_is_emulated(first));
	list_for_each(phase, &phases)
		free(phase->name);
	list_free(&phases);
	list_free(&runs);
}

void plots_of_point(struct text *out, const struct comparison *comparison, const char *sweep)
{
	bool few = is_told_in_full(comparison);
	size_t changed = 0;

	if (!result_is_counted(&samples_first_run(comparison->samples, sweep)->result))
		plot_times(out, comparison, sweep);
	list_for_each(row, &comparison->rows)
		if (row->headline && streq(row->sweep, sweep) &&
		    (few || (has_changed(row) && changed++ < MOST_CHANGED)))
			plot_values(out, row);
}
