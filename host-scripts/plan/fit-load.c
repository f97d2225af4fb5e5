// SPDX-License-Identifier: MIT
#include "plan/fit-load.h"

#include <inttypes.h>
#include <math.h>

struct edit {
	struct scenario *scenario;
	const struct phase *phase;
	const struct load_fit *how;
	uint64_t first_key; /* of all phases */
	struct strv args;
	struct load_options load; /* as edited */
};

static void set_count(struct edit *edit, const char *flag, uint64_t old, uint64_t count)
{
	auto_free char *was = xasprintf("%" PRIu64, old), *value = xasprintf("%" PRIu64, count);

	if (count == old)
		return;
	load_args_set(&edit->args, flag, value);
	strv_addf(&edit->scenario->fit_changes, "phase %s: --%s %s -> %s", edit->phase->name, flag,
		  old == REQUESTS_ALLKEYS ? "allkeys" : was, value);
}

/* Ranges that met, or were equal, still do. */
static uint64_t scale_key(const struct edit *edit, uint64_t key)
{
	return edit->first_key + (uint64_t)((double)(key - edit->first_key) * edit->how->keys);
}

static void fit_keys(struct edit *edit)
{
	const struct load_options *old = &edit->phase->load;
	struct range *keys = &edit->load.keys;

	if (edit->how->keys == 1)
		return;
	keys->min = scale_key(edit, old->keys.min);
	keys->max =
		MAX(scale_key(edit, old->keys.max + 1), keys->min + MIN(range_size(old->keys), 2)) -
		1;
	set_count(edit, "key-minimum", old->keys.min, keys->min);
	set_count(edit, "key-maximum", old->keys.max, keys->max);
	if (old->key_median)
		set_count(edit, "key-median", (uint64_t)old->key_median,
			  MAX(MIN(scale_key(edit, (uint64_t)old->key_median), keys->max), 1));
	if (old->key_stddev)
		set_count(edit, "key-stddev", (uint64_t)old->key_stddev,
			  (uint64_t)ceil(old->key_stddev * edit->how->keys));
}

/* Threads that follow ${guest.vcpus} have changed already. */
static void fit_threads(struct edit *edit)
{
	uint64_t old = edit->load.threads;

	if (edit->how->threads < 1 && old > edit->scenario->guest.vcpus)
		edit->load.threads = (uint64_t)ceil((double)old * edit->how->threads);
	set_count(edit, "threads", old, edit->load.threads);
}

static void fit_length(struct edit *edit)
{
	const struct load_options *old = &edit->phase->load, *load = &edit->load;
	uint64_t most = MAX(edit->how->most_requests / load_client_count(load), 1);
	double block = (double)range_size(load_client_keys(load, 0));

	if (edit->phase->warm_up_seconds)
		return;
	if (old->test_time) {
		set_count(edit, "test-time", old->test_time,
			  MIN(old->test_time, edit->how->most_seconds));
	} else if (!edit->phase->stores_all) {
		if (load_client_requests(load, 0) > most)
			set_count(edit, "requests", old->requests, most);
	} else if (old->requests != REQUESTS_ALLKEYS) {
		/* As many passes over its keys as before. */
		set_count(edit, "requests", old->requests,
			  (uint64_t)ceil(block * (double)old->requests /
					 (double)range_size(load_client_keys(old, 0))));
	}
}

static int fit_load(struct edit *edit, const char *line, struct error *err)
{
	struct scenario *scenario = edit->scenario;
	auto_free char *key = xasprintf("phase.%s.load", edit->phase->name), *fitted = NULL;
	size_t changes = scenario->fit_changes.count;

	edit->load = edit->phase->load;
	strv_split(&edit->args, line, err);
	fit_keys(edit);
	fit_threads(edit);
	fit_length(edit);
	if (!edit->load.verify) {
		load_args_set(&edit->args, "verify", "");
		strv_addf(&scenario->fit_changes, "phase %s: --verify is added", edit->phase->name);
	}
	fitted = strv_join(&edit->args);
	strv_free(&edit->args);
	return changes == scenario->fit_changes.count ?
		       0 :
		       scenario_change(scenario, key, fitted, "--fit", err);
}

int fit_loads(struct scenario *scenario, const struct plan *plan, const struct load_fit *how,
	      struct error *err)
{
	struct edit edit = { .scenario = scenario, .how = how, .first_key = UINT64_MAX };

	for (size_t i = 0; i < plan->phase_count; i++)
		if (plan->phases[i].is_load)
			edit.first_key = MIN(edit.first_key, plan->phases[i].load.keys.min);
	for (size_t i = 0; i < plan->phase_count; i++) {
		edit.phase = &plan->phases[i];
		if (edit.phase->is_load && fit_load(&edit, scenario->phases[i].load, err))
			return -1;
	}
	return 0;
}
