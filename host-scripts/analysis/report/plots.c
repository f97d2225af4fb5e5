// SPDX-License-Identifier: MIT
#include "analysis/report/plots.h"

#include <math.h>
#include <stdio.h>

#include "analysis/report/svg.h"
#include "analysis/report/words.h"

#define MOST_LINES 10 /* of each label */
#define MOST_POINTS 400

enum {
	OPS,
	P99,
	SWAP_IN,
	SWAP_OUT,
	AGING,
	TRACKS
};

static const struct track {
	const char *title, *source, *key;
} tracks[TRACKS] = {
	{ "Requests a second", "load", "ops" },
	{ "Latency: the worst p99 of a second, ms", "load", "latency_p99_ms" },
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
};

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

/* A load's line covers one second of one of the @guests, and the host's as many as it says. */
static void take_line(struct stretches *all, const json_t *line, size_t guests)
{
	double time = fmin(fmax(json_get_real(line, "time"), 0), 1e9);

	while (time >= all->seconds * MOST_POINTS)
		widen(all);
	for (size_t t = 0; t < TRACKS; t++) {
		double weight = t == OPS ? 1 / (double)guests :
				t == P99 ? 1 :
					   json_get_real(line, "seconds");

		if (streq(json_get_text(line, "source"), tracks[t].source) &&
		    json_object_get(line, tracks[t].key))
			add_up(&all->of[t][(size_t)(time / all->seconds)],
			       (struct stretch){ json_get_real(line, tracks[t].key), weight }, t);
	}
}

static bool read_series(struct stretches *all, const json_t *result)
{
	auto_free char *path = xasprintf("%s/series.jsonl", json_get_text(result, "path")),
		       *text = NULL;
	FILE *file = fopen(path, "re");
	size_t size = 0;

	if (!file)
		return false;
	all->seconds = 1;
	while (getline(&text, &size, file) > 0) {
		auto_json json_t *line = json_loads(text, 0, NULL);

		take_line(all, line, MAX(json_array_size(json_object_get(result, "guests")), 1));
	}
	fclose(file);
	return true;
}

/* Returns the time of its last point. */
static double add_series(json_t *lines[TRACKS], struct samples *samples, const json_t *result,
			 size_t colour)
{
	auto_free struct stretches *all = xcalloc(1, sizeof(*all));
	double end = 0;

	if (!read_series(all, result))
		samples_warn(samples, "%s has no series.jsonl, so it is not plotted over time",
			     json_get_text(result, "path"));
	for (size_t t = 0; t < TRACKS; t++) {
		json_t *points = NULL;
		size_t last = 0;

		for (size_t i = 0; i < MOST_POINTS; i++) {
			const struct stretch *stretch = &all->of[t][i];
			double time = ((double)i + 0.5) * all->seconds;

			/* The sliver at the end of a step would give a wild rate. */
			if (stretch->weight <= (t == OPS ? 0 : 0.25))
				continue;
			/* No line crosses the pause between two phases. */
			if (!points || i > last + 2)
				points = plot_add_line(lines[t], colour,
						       json_get_text(result, "path"));
			plot_add_point(points, time, stretch->sum / stretch->weight);
			end = fmax(end, time);
			last = i;
		}
	}
	return end;
}

/* Returns the results to plot at that point. */
static json_t *choose_results(const struct comparison *comparison, size_t label, const char *sweep)
{
	json_t *chosen = json_array(), *result;
	size_t i;

	json_array_foreach(
		json_object_get(comparison->samples->labels, comparison->labels.items[label]), i,
		result) {
		if (!streq(json_get_text(result, "sweep"), sweep))
			continue;
		if (json_array_size(chosen) < MOST_LINES)
			json_array_append(chosen, result);
		else
			samples_warn(comparison->samples,
				     "only the first %d runs of a label are drawn as lines",
				     MOST_LINES);
	}
	return chosen;
}

static char *title_for(const char *title, const json_t *result)
{
	return xasprintf("%s%s", title,
			 streq(json_text_at(result, "host/runs_on"), "emulator") ? " (emulated)" :
										   "");
}

void plots_over_time(struct text *out, const struct comparison *comparison, const char *sweep)
{
	json_t *lines[TRACKS];
	double end = 0;

	for (size_t t = 0; t < TRACKS; t++)
		lines[t] = json_array();
	for (size_t label = 0; label < comparison->labels.count; label++) {
		auto_json json_t *results = choose_results(comparison, label, sweep);

		for (size_t i = 0; i < json_array_size(results); i++)
			end = fmax(end, add_series(lines, comparison->samples,
						   json_array_get(results, i), label));
	}
	for (size_t t = 0; t < TRACKS; t++) {
		auto_free char *title = title_for(
			tracks[t].title, samples_first_result(comparison->samples, NULL, sweep));

		plot_draw(out, &(struct plot){ title, "seconds since the limit was set", lines[t],
					       end, .logarithmic = t == P99 });
		json_decref(lines[t]);
	}
}

static json_t *metric_of(const json_t *result, const char *phase, const char *name)
{
	auto_free char *path = xasprintf("metrics/%s.%s/value", phase, name);

	return json_at(result, path);
}

/* A result without latency_ms has three of them among its metrics. */
static json_t *percentiles_of(const json_t *result, const char *name)
{
	json_t *phase;
	size_t i;

	json_array_foreach(json_object_get(result, "phases"), i, phase)
		if (streq(json_get_text(phase, "name"), name) &&
		    json_object_get(phase, "latency_ms"))
			return json_incref(json_object_get(phase, "latency_ms"));
	return json_pack("{s:O*, s:O*, s:O*}", "50", metric_of(result, name, "latency_p50_ms"),
			 "99", metric_of(result, name, "latency_p99_ms"), "99.9",
			 metric_of(result, name, "latency_p999_ms"));
}

/* On an axis of nines. A percentile needs a request beyond it to mean anything. */
static void add_distribution(json_t *points, const json_t *result, const char *phase)
{
	double requests = json_number_value(metric_of(result, phase, "ops"));
	auto_json json_t *percentiles = percentiles_of(result, phase);
	const char *percent;
	json_t *value;

	json_object_foreach(percentiles, percent, value) {
		double beyond = 1 - strtod(percent, NULL) / 100;

		if (beyond * requests > 0.999)
			plot_add_point(points, -log10(beyond), json_number_value(value));
	}
}

static void plot_phase(struct text *out, const struct comparison *comparison, const char *sweep,
		       const char *phase)
{
	auto_free char *plain = xasprintf("Latency distribution in phase %s, ms", phase);
	auto_free char *title =
		title_for(plain, samples_first_result(comparison->samples, NULL, sweep));
	auto_json json_t *lines = json_array();
	auto_strv struct strv names = {};

	strv_add_all(&names, "least", "p90", "p99", "p99.9", "p99.99");
	for (size_t label = 0; label < comparison->labels.count; label++) {
		auto_json json_t *results = choose_results(comparison, label, sweep);
		json_t *result;
		size_t i;

		json_array_foreach(results, i, result)
			add_distribution(plot_add_line(lines, label, json_get_text(result, "path")),
					 result, phase);
	}
	plot_draw(out, &(struct plot){ title, "a line ends where its run has too few requests",
				       lines, .x_names = &names, .logarithmic = true });
}

void plots_latency(struct text *out, const struct comparison *comparison, const char *sweep)
{
	json_t *phase;
	size_t i;

	json_array_foreach(
		json_object_get(samples_first_result(comparison->samples, NULL, sweep), "phases"),
		i, phase)
		if (json_get_bool(phase, "measured") && !json_object_get(phase, "workload"))
			plot_phase(out, comparison, sweep, json_get_text(phase, "name"));
}

void plots_runs(struct text *out, const struct comparison *comparison, const struct row *row)
{
	auto_free char *title = xasprintf("Each run: %s%s%s%s", row->metric, *row->unit ? ", " : "",
					  row->unit, row->emulated ? " (emulated)" : "");
	auto_json json_t *lines = json_array();
	json_t *value;
	size_t i;

	for (size_t label = 0; label < comparison->labels.count; label++) {
		const struct side *side = &row->sides[label];
		json_t *points = plot_add_line(lines, label, side->label);

		/* In their order, so that a drift shows. */
		json_array_foreach(side->values, i, value)
			plot_add_point(
				points,
				(double)label +
					0.4 * (((double)i + 0.5) / (double)side->about.count - 0.5),
				json_number_value(value));
	}
	plot_draw(out, &(struct plot){ title, NULL, lines, .x_names = &comparison->labels,
				       .dots = true });
}
