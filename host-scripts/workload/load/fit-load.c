// SPDX-License-Identifier: MIT
/* Scales the loads and memcached to a machine. docs/scenarios.md gives the rules. */
#include <inttypes.h>
#include <math.h>

#include "scenario/parse.h"
#include "workload/load/load.h"

#define EMULATED_ITEMS 16000
#define EMULATED_REQUESTS 2000

struct edit {
	const struct fit *fit;
	double scale;	    /* of the number of keys */
	uint64_t first_key; /* of all phases */
	const struct phase *phase;
	struct strv args;
	struct load_options load; /* as edited */
};

static void set_count(struct edit *edit, const char *flag, uint64_t old, uint64_t count)
{
	auto_free char *was = xasprintf("%" PRIu64, old), *value = xasprintf("%" PRIu64, count);

	if (count == old)
		return;
	load_args_set(&edit->args, flag, value);
	strv_addf(&edit->fit->scenario->fit_changes, "phase %s: --%s %s -> %s", edit->phase->name,
		  flag, old == REQUESTS_ALLKEYS ? "allkeys" : was, value);
}

/* Ranges that met, or were equal, still do. */
static uint64_t scale_key(const struct edit *edit, uint64_t key)
{
	return edit->first_key + (uint64_t)((double)(key - edit->first_key) * edit->scale);
}

static void fit_keys(struct edit *edit)
{
	const struct load_options *old = &load_of(edit->phase)->flags;
	struct range *keys = &edit->load.keys;

	if (edit->scale == 1)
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
			  (uint64_t)ceil(old->key_stddev * edit->scale));
}

/* Threads that follow ${guest.vcpus} have changed already. */
static void fit_threads(struct edit *edit)
{
	uint64_t old = edit->load.threads, vcpus = edit->fit->scenario->guest.vcpus;
	double share = (double)vcpus / (double)edit->fit->old_vcpus;

	if (share < 1 && old > vcpus)
		edit->load.threads = (uint64_t)ceil((double)old * share);
	set_count(edit, "threads", old, edit->load.threads);
}

static void fit_length(struct edit *edit)
{
	const struct load_options *old = &load_of(edit->phase)->flags, *load = &edit->load;
	uint64_t most = MAX((edit->fit->emulated ? EMULATED_REQUESTS : UINT64_MAX) /
				    load_client_count(load),
			    1);
	double block = (double)range_size(load_client_keys(load, 0));

	if (edit->phase->warm_up)
		return;
	if (old->test_time) {
		set_count(edit, "test-time", old->test_time,
			  MIN(old->test_time, edit->fit->emulated ? EMULATED_SECONDS : UINT64_MAX));
	} else if (!load_of(edit->phase)->stores_all) {
		if (load_client_requests(load, 0) > most)
			set_count(edit, "requests", old->requests, most);
	} else if (old->requests != REQUESTS_ALLKEYS) {
		/* As many passes over its keys as before. */
		set_count(edit, "requests", old->requests,
			  (uint64_t)ceil(block * (double)old->requests /
					 (double)range_size(load_client_keys(old, 0))));
	}
}

static int fit_phase(struct edit edit, const struct phase *phase, struct error *err)
{
	struct strv *changes = &edit.fit->scenario->fit_changes;
	size_t before = changes->count;
	int result;

	edit.phase = phase;
	edit.load = load_of(phase)->flags;
	strv_split(&edit.args, phase->written->command->value, err);
	fit_keys(&edit);
	fit_threads(&edit);
	fit_length(&edit);
	if (!edit.load.verify) {
		load_args_set(&edit.args, "verify", "");
		strv_addf(changes, "phase %s: --verify is added", phase->name);
	}
	result = fit_rewrite(edit.fit, phase, &edit.args, before, err);
	strv_free(&edit.args);
	return result;
}

static int fit_memcached(const struct fit *fit, const struct workplan *work, double scale,
			 struct error *err)
{
	auto_strv struct strv args = {};
	auto_free char *line = NULL;
	bool changed = false;

	strv_split(&args, scenario_value(fit->scenario, MEMCACHED_KEY), err);
	if (fit->scenario->guest.vcpus != fit->old_vcpus)
		changed = memcached_args_drop(&args, "-t", "--threads");
	if (scale != 1 && memcached_args_drop(&args, "-m", "--memory-limit")) {
		strv_add(&args, "-m");
		strv_addf(&args, "%.0f",
			  fmax(round((double)work->server.capacity * scale / MIB), 4));
		changed = true;
	}
	line = strv_join(&args);
	return changed ? scenario_fit_key(fit->scenario, MEMCACHED_KEY, line, err) : 0;
}

static double choose_scale(const struct fit *fit, const struct workplan *work, double items)
{
	double scale = (double)fit->guest_available /
		       (double)MIN(work->limit ?: UINT64_MAX, work->footprint);

	if (fit->emulated) {
		scale = fmin(scale, (double)EMULATED_FOOTPRINT / (double)work->footprint);
		scale = fmin(scale, EMULATED_ITEMS / fmax(items, 1));
	}
	return fit->may_grow ? scale : fmin(scale, 1);
}

int load_fit(struct fit *fit, const struct workplan *work, struct error *err)
{
	struct edit edit = { fit, .first_key = UINT64_MAX };
	const struct load_phase *last = NULL;

	for_each_load(phase, work) {
		last = load_of(phase);
		edit.first_key = MIN(edit.first_key, last->flags.keys.min);
	}
	if (!last)
		return 0;
	edit.scale = choose_scale(fit, work, last->items);
	fit->resized = edit.scale != 1;
	for_each_load(phase, work)
		if (fit_phase(edit, phase, err))
			return -1;
	return fit_memcached(fit, work, edit.scale, err);
}
