// SPDX-License-Identifier: MIT
/* Plots the miss ratio against the memory kept, for each list that was replayed. */
#include "analysis/refault-means.h"
#include "report/plot/plots.h"

#define LRU_COLOUR 6
#define OPTIMUM_COLOUR 7
#define MOST_LISTS 24

/* A phase of a label at one point of a sweep. The means are over its runs. */
struct replay {
	const struct label *label;
	const char *sweep;
	const struct phase_result *phase;
	double pages, accesses, kept;
	bool drawn;
};

typedef LIST_OF(struct replay) replay_list;

static double mean_of(const struct replay *replay, const char *name)
{
	return label_mean(replay->label, replay->sweep, replay->phase->name, name);
}

static void collect(replay_list *all, const struct label *label, const char *sweep)
{
	list_for_each(phase, &label_first_run(label, sweep)->result.phases) {
		struct replay it = { label, sweep, phase };

		if (!phase_counts_refaults(phase))
			continue;
		it.pages = mean_of(&it, "pages");
		it.accesses = mean_of(&it, "ops");
		it.kept = mean_of(&it, "kept_pages");
		if (it.pages > 0 && it.accesses > 0 && it.kept >= 0)
			*list_add(all) = it;
	}
}

static int by_size(const void *a, const void *b)
{
	double left = (*(struct replay *const *)a)->kept,
	       right = (*(struct replay *const *)b)->kept;

	return (left > right) - (left < right);
}

static const char *detail(const struct replay *replay, const char *key)
{
	return json_get_text(replay->phase->details, key);
}

static bool belong_together(const struct replay *a, const struct replay *b)
{
	return streq(detail(a, "list_hash"), detail(b, "list_hash")) && a->pages == b->pages &&
	       streq(detail(a, "pressure"), detail(b, "pressure"));
}

static void add_point(struct plot *plot, const struct replay *of, double kept, double refaults)
{
	if (refaults >= 0 && refaults <= of->accesses && kept <= of->pages)
		plot_add_point(plot, 100 * kept / of->pages, 100 * refaults / of->accesses);
}

/* A list that was too long for a curve was simulated only at the sizes that were measured. */
static void add_simulated(struct plot *plot, const replay_list *all, const struct replay *first,
			  const char *metric)
{
	const json_t *curve = json_object_get(first->phase->details, "curve"), *point;
	size_t i;

	json_array_foreach(curve, i, point)
		add_point(plot, first, fabs(json_number_at(point, "kept_pages").value),
			  json_number_at(point, metric).value);
	list_for_each(it, all)
		if (!curve && belong_together(it, first))
			add_point(plot, it, it->kept, mean_of(it, metric));
}

static void add_kernel(struct plot *plot, const replay_list *all, const struct replay *first,
		       const struct label *label, bool classic)
{
	struct plot_line *line = plot_add_line(plot, label->place, label->name);

	line->marked = true;
	line->dashed = classic;
	list_for_each(it, all) {
		if (it->label != label || !belong_together(it, first) ||
		    streq(detail(it, "lru_gen"), "n") != classic)
			continue;
		add_point(plot, it, it->kept, mean_of(it, REFAULTS));
		it->drawn = true;
	}
}

static void plot_list(struct text *out, const struct comparison *comparison, const replay_list *all,
		      const struct replay *first)
{
	struct plot plot = {
		"percent of the pages kept. Dots: MGLRU. Rings and dashes: the classic LRU. Black: exact LRU. Grey: the optimum.",
		.x_max = 100, .tall = true
	};

	plot_add_line(&plot, LRU_COLOUR, "exact LRU");
	add_simulated(&plot, all, first, REFAULTS "_lru");
	plot_add_line(&plot, OPTIMUM_COLOUR, "the optimum");
	add_simulated(&plot, all, first, REFAULTS "_optimum");
	list_for_each(label, &comparison->labels) {
		add_kernel(&plot, all, first, label, false);
		add_kernel(&plot, all, first, label, true);
	}
	plot_finish(out, &plot, false, "Refaults in 100 accesses: %s; pressure by %s",
		    first->phase->command ?: first->phase->name, detail(first, "pressure"));
}

void plots_of_misses(struct text *out, const struct comparison *comparison)
{
	replay_list all = {}, in_order = {};
	size_t lists = 0;

	list_for_each(label, &comparison->labels)
		list_for_each(point, &comparison->samples->points)
			collect(&all, label, point->sweep);
	if (!all.count)
		return;
	in_order = (replay_list){ xcalloc(all.count + 1, sizeof(void *)), all.count };
	memcpy(in_order.items, all.items, all.count * sizeof(void *));
	qsort(all.items, all.count, sizeof(void *), by_size);
	list_for_each(it, &in_order)
		if (!it->drawn && lists++ < MOST_LISTS)
			plot_list(out, comparison, &all, it);
	if (lists > MOST_LISTS)
		samples_warn(comparison->samples,
			     "only the first %d lists get a plot of their miss ratio", MOST_LISTS);
	free(in_order.items);
	list_free(&all);
}
