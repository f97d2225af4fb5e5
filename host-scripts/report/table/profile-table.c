// SPDX-License-Identifier: MIT
/* Pools the profiles of each side's runs, and picks the functions that tell the most. */
#include <stdio.h>

#include "report/show.h"
#include "report/table/tabulate.h"

/* In percent of the samples. */
#define NEARLY_ALL 95
#define NEGLIGIBLE 1

/* With a single label, both sides are the same. */
struct pooled_function {
	char *name;
	double self[2], children[2]; /* samples at first, and then percentages */
	bool picked;
};

struct pool {
	double samples[2];
	LIST_OF(struct pooled_function) functions;
};

static void add_profile(struct pool *pool, const struct profile *profile, int side)
{
	pool->samples[side] += profile->samples.value;
	list_for_each(function, &profile->functions) {
		struct pooled_function *pooled = list_get(&pool->functions, function->name);

		pooled->self[side] += (double)function->self;
		pooled->children[side] += (double)function->children;
	}
}

static bool has_profile(const struct phase_result *phase)
{
	return phase && phase->profile.samples.known && phase->profile.samples.value > 0;
}

static const struct label *label_of(const struct view *view, int side)
{
	return view->comparison->labels.items[side ? view->after : 0];
}

static void add_side(struct pool *pool, const struct label *label, const char *sweep,
		     const char *name, int side)
{
	list_for_each(run, &label->runs) {
		const struct phase_result *phase = list_find(&run->result.phases, name);

		if (streq(run->sweep, sweep) && has_profile(phase))
			add_profile(pool, &phase->profile, side);
	}
}

/* A side without a profile gets NAN, which fmax() and the comparisons below pass over. */
static void make_percentages(struct pool *pool)
{
	list_for_each(function, &pool->functions) {
		for (int side = 0; side < 2; side++) {
			double scale = pool->samples[side] > 0 ? 100 / pool->samples[side] : NAN;

			function->self[side] *= scale;
			function->children[side] *= scale;
		}
	}
}

static double own_share(const struct pooled_function *function)
{
	return fmax(function->self[0], function->self[1]);
}

static double whole_share(const struct pooled_function *function)
{
	return fmax(function->children[0], function->children[1]);
}

static double difference(const struct pooled_function *function)
{
	double most = fmax(fabs(function->children[1] - function->children[0]),
			   fabs(function->self[1] - function->self[0]));

	return most >= NEGLIGIBLE ? most : 0;
}

/* It does next to nothing itself, and has all samples or those of a function that is shown. */
static bool is_wrapper(const struct pool *pool, const struct pooled_function *function)
{
	if (own_share(function) >= NEGLIGIBLE)
		return false;
	if (fmin(function->children[0], function->children[1]) >= NEARLY_ALL)
		return true;
	list_for_each(other, &pool->functions)
		if (other->picked && whole_share(other) >= 5 * NEGLIGIBLE &&
		    fmax(fabs(other->children[0] - function->children[0]),
			 fabs(other->children[1] - function->children[1])) < NEGLIGIBLE)
			return true;
	return false;
}

/* Of equals, the one that does the most itself wins, as it is the end of a chain of calls. */
static bool pick(struct pool *pool, double (*score)(const struct pooled_function *))
{
	struct pooled_function *best = NULL;

	list_for_each(function, &pool->functions) {
		if (function->picked || !(score(function) > 0) || is_wrapper(pool, function))
			continue;
		if (!best || score(function) > score(best) ||
		    (score(function) == score(best) && own_share(function) > own_share(best)))
			best = function;
	}
	if (best)
		best->picked = true;
	return best;
}

/* Half go to the biggest differences, and the rest to the biggest Self and Children in turn. */
static void pick_telling(struct pool *pool, size_t most)
{
	size_t count = 0;

	while (count < most / 2 && pick(pool, difference))
		count++;
	while (count < most &&
	       (pick(pool, count % 2 ? whole_share : own_share) || pick(pool, whole_share)))
		count++;
}

static int by_children(const void *left, const void *right)
{
	const struct pooled_function *a = *(void *const *)left, *b = *(void *const *)right;

	return (whole_share(a) < whole_share(b)) - (whole_share(a) > whole_share(b)) ?:
		       strcmp(a->name, b->name);
}

/* A profile lists only its biggest functions, so one that it lacks is not known to be 0. */
static void add_shares(const struct view *view, struct strv *cells,
		       const struct pooled_function *function, const double shares[2])
{
	struct formatted shown[2] = { { "-" }, { "-" } };

	for (int side = 0; side < 2; side++)
		if (function->children[side] > 0)
			snprintf(shown[side].s, sizeof(shown[side].s), "%.1f%%", shares[side]);
	view_add_pair(view, cells, shown[0].s, shown[1].s);
}

static void add_lines(struct grid *grid, const struct view *view, struct pool *pool)
{
	strv_add_all(grid_add_line(grid, ""), "Children", "Self");
	if (pool->functions.count)
		qsort(pool->functions.items, pool->functions.count, sizeof(void *), by_children);
	list_for_each(function, &pool->functions) {
		struct strv *cells = function->picked ? grid_add_line(grid, function->name) : NULL;

		if (!cells)
			continue;
		add_shares(view, cells, function, function->children);
		add_shares(view, cells, function, function->self);
	}
}

static void add_phase(struct grids *grids, const struct view *view, const char *sweep,
		      const char *phase, size_t most)
{
	struct pool pool = {};

	for (int side = 0; side < 2; side++)
		add_side(&pool, label_of(view, side), sweep, phase, side);
	make_percentages(&pool);
	pick_telling(&pool, most);
	add_lines(grid_new(grids, "Profile of phase %s%s%s, from %.0f%s%s samples:", phase,
			   *sweep ? " at " : "", sweep, pool.samples[0], view->after ? " -> " : "",
			   view->after ? show_number(pool.samples[1]).s : ""),
		  view, &pool);
	list_for_each(function, &pool.functions)
		free(function->name);
	list_free(&pool.functions);
}

static void list_phases(struct strv *names, const struct result *result)
{
	list_for_each(phase, &result->phases)
		if (has_profile(phase) && !strv_contains(names, phase->name))
			strv_add(names, phase->name);
}

void tabulate_profiles(struct grids *grids, const struct view *view, const char *sweep, size_t most)
{
	auto_strv struct strv phases = {};

	for (int side = 0; side < 2; side++)
		list_for_each(run, &label_of(view, side)->runs)
			if (streq(run->sweep, sweep))
				list_phases(&phases, &run->result);
	strv_for_each(phase, &phases)
		add_phase(grids, view, sweep, phase, most);
}
