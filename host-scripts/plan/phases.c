// SPDX-License-Identifier: MIT
#include "plan/phases.h"

#include <inttypes.h>
#include <math.h>

#include "common/text.h"
#include "plan/footprint.h"
#include "plan/micro.h"
#include "plan/pasted.h"

#define VCPUS_VARIABLE "${guest.vcpus}"
#define WARM_UP_SHARE 5 /* a fifth of the duration */
#define LONGEST_WARM_UP 600

int phase_blame(const struct plan *plan, const struct phase *phase, struct error *err)
{
	const struct scenario_phase *written = &plan->scenario->phases[phase - plan->phases];
	auto_free char *key = xasprintf("phase.%s.%s", phase->name,
					*written->load	? "load" :
					*written->micro ? "micro" :
							  "exec");

	return scenario_blame(plan->scenario, key, err);
}

static int expand(const struct scenario *scenario, const char *line, struct text *out,
		  struct error *err)
{
	for (const char *dollar; (dollar = strstr(line, "${"));) {
		text_addf(out, "%.*s%" PRIu64, (int)(dollar - line), line, scenario->guest.vcpus);
		line = skip_prefix(dollar, VCPUS_VARIABLE);
		if (!line)
			return error_usage(err, "the only variable is " VCPUS_VARIABLE);
	}
	text_addf(out, "%s", line);
	return 0;
}

static int check_fits_a_phase(const struct load_options *load, struct error *err)
{
	if (!streq(load->unix_socket ?: "", MEMCACHED_SOCKET))
		return error_usage(
			err,
			"drop --unix-socket: kvmpress connects the load to the guest's memcached");
	if (load->out_file || load->json_out_file || load->hdr_file_prefix || load->client_stats)
		return error_usage(
			err, "drop the flags that write files: those would be lost with the guest");
	if (load->run_count > 1)
		return error_usage(err, "drop --run-count, and repeat the phase instead");
	if (load->authenticate || load->help || load->version)
		return error_usage(err,
				   "--authenticate, --help and --version do not work in a phase");
	return 0;
}

static void set_test_time(struct strv *argv, uint64_t seconds)
{
	auto_free char *value = xasprintf("%" PRIu64, seconds);

	load_args_set(argv, "requests", NULL);
	load_args_set(argv, "test-time", value);
}

static int parse_load(const struct scenario *scenario, struct phase *phase, const char *line,
		      struct error *err)
{
	auto_text struct text expanded = {};
	auto_strv struct strv words = {};

	if (expand(scenario, line, &expanded, err) ||
	    pasted_split(&words, text_str(&expanded), "memtier_benchmark kvmpress-load", err))
		return -1;
	strv_add(&phase->argv, "kvmpress-load");
	if (!strstr(text_str(&expanded), MEMCACHED_SOCKET))
		strv_add_all(&phase->argv, "-S", MEMCACHED_SOCKET);
	strv_concat(&phase->argv, &words);
	if (load_options_parse(&phase->load, phase->argv.items + 1, err))
		return -1;
	if (scenario->duration && phase->load.ratio.gets) {
		set_test_time(&phase->argv, scenario->duration);
		if (load_options_parse(&phase->load, phase->argv.items + 1, err))
			return -1;
	}
	return check_fits_a_phase(&phase->load, err);
}

/* Both are infinite under --test-time. */
static double ops_per_client(const struct load_options *load)
{
	return load->test_time ? INFINITY : (double)load_client_requests(load, 0);
}

static double sets_among(const struct load_options *load, double ops)
{
	uint64_t get_ops = DIV_ROUND_UP(load->ratio.gets, load->multi_key_get ?: 1);
	double sets = (double)load->ratio.sets, cycle = sets + (double)get_ops;

	if (!load->ratio.sets || isinf(ops))
		return load->ratio.sets ? ops : 0;
	return floor(ops / cycle) * sets + fmin(fmod(ops, cycle), sets);
}

/* Whether it is certain that every key of the range gets stored. */
static bool stores_all(const struct load_options *load)
{
	if (load->test_time || !strchr("PS", load->pattern.set))
		return false;
	/* The first client has the longest block, and the last the fewest requests. */
	for (int last = 0; last <= 1; last++) {
		uint64_t index = last ? load_client_count(load) - 1 : 0;

		if (sets_among(load, (double)load_client_requests(load, index)) <
		    (double)range_size(load_client_keys(load, index)))
			return false;
	}
	return true;
}

/* How many distinct keys it stores, at most or on average. */
static double keys_stored(const struct load_options *load)
{
	double keys = (double)range_size(load->keys), sets = sets_among(load, ops_per_client(load));
	bool sequential = strchr("PS", load->pattern.set);

	if (load->pattern.set == 'P' || (!sequential && load->distinct_client_seed))
		sets *= (double)load_client_count(load);
	return sequential ? fmin(sets, keys) : -keys * expm1(-sets / keys);
}

static uint64_t overlap(struct range a, struct range b)
{
	return a.max < b.min || b.max < a.min ? 0 : MIN(a.max, b.max) - MAX(a.min, b.min) + 1;
}

static bool writes_keys_of(const struct phase *writer, const struct phase *phase)
{
	return writer->load.ratio.sets && streq(writer->load.key_prefix, phase->load.key_prefix) &&
	       overlap(writer->load.keys, phase->load.keys);
}

/* A rewrite frees the old item, but a slab page stays with its class, so a new size adds up. */
static void add_writes(const struct plan *plan, struct phase *phase)
{
	double stored = keys_stored(&phase->load), cost = item_cost(&phase->load);
	double old_keys = 0, old_chunks = 0;

	for (const struct phase *earlier = plan->phases; earlier < phase; earlier++) {
		const struct load_options *load = &earlier->load;
		double shared;

		if (!writes_keys_of(earlier, phase))
			continue;
		shared = (double)overlap(load->keys, phase->load.keys) *
			 (keys_stored(load) / (double)range_size(load->keys)) *
			 (stored / (double)range_size(phase->load.keys));
		old_keys += shared;
		if (item_cost(load) == cost)
			old_chunks += shared;
	}
	phase->items += fmax(stored - old_keys, 0);
	phase->slab_bytes += fmax(stored - old_chunks, 0) * cost;
	phase->may_expire |= phase->load.expiry.max > 0;
}

static int by_first_id(const void *a, const void *b)
{
	const struct range *left = a, *right = b;

	return (left->min > right->min) - (left->min < right->min);
}

/* Tells the load which keys must hit, so that it can count their misses apart. */
static void mark_stored_keys(const struct plan *plan, struct phase *phase)
{
	struct range ranges[MAX_PHASES];
	auto_text struct text list = {};
	size_t count = 0;

	for (const struct phase *earlier = plan->phases; earlier < phase; earlier++)
		if (writes_keys_of(earlier, phase) && earlier->stores_all)
			ranges[count++] = earlier->load.keys;
	qsort(ranges, count, sizeof(*ranges), by_first_id);
	for (size_t i = 0; i < count;) {
		struct range joined = ranges[i];

		while (++i < count && ranges[i].min <= joined.max + 1)
			joined.max = MAX(joined.max, ranges[i].max);
		phase->stored_keys += overlap(joined, phase->load.keys);
		text_addf(&list, "%s%" PRIu64 "-%" PRIu64, list.length ? "," : "", joined.min,
			  joined.max);
	}
	if (count)
		strv_addf(&phase->argv, "--stored-keys=%s", list.data);
}

static void plan_reads(struct plan *plan, struct phase *phase)
{
	const struct load_options *load = &phase->load;
	const struct phase *writer = NULL;

	mark_stored_keys(plan, phase);
	for (const struct phase *earlier = plan->phases; earlier < phase; earlier++)
		if (writes_keys_of(earlier, phase))
			writer = earlier;
	phase->value_size = mean_value_size(writer ? &writer->load : load);
	if (phase->stored_keys < range_size(load->keys))
		strv_addf(
			&plan->warnings,
			"phase %s reads keys that no earlier phase is sure to store, so their misses are not judged",
			phase->name);
	if (writer && load->verify &&
	    (!writer->load.verify || writer->load.verify_seed != load->verify_seed))
		strv_addf(
			&plan->warnings,
			"phase %s will find values corrupt: phase %s does not store them with --verify and the same seed",
			phase->name, writer->name);
}

static void count_requests(struct phase *phase)
{
	const struct load_options *load = &phase->load;
	uint64_t clients = load_client_count(load);

	if (load->test_time)
		return;
	if (load->pattern.set == 'P' && load->requests == REQUESTS_ALLKEYS)
		phase->requests = range_size(load->keys);
	else if (__builtin_mul_overflow(
			 load_client_requests(load, 0),
			 load->pattern.set == 'P' ? MIN(clients, range_size(load->keys)) : clients,
			 &phase->requests))
		phase->requests = UINT64_MAX;
}

/* It must not ask for the keys that the phase will, or the phase would find them resident. */
static void plan_warm_up(struct phase *phase)
{
	const struct key_patterns pattern = phase->load.pattern;
	const char scattered[] = { (char)(pattern.set == 'P' ? 'R' : pattern.set), ':', 'R', '\0' };

	phase->warm_up_seconds =
		MIN(DIV_ROUND_UP(phase->load.test_time, WARM_UP_SHARE), LONGEST_WARM_UP);
	strv_concat(&phase->warm_up, &phase->argv);
	set_test_time(&phase->warm_up, phase->warm_up_seconds);
	load_args_set(&phase->warm_up, "randomize", "");
	if (strchr("SP", pattern.get))
		load_args_set(&phase->warm_up, "key-pattern", scattered);
}

static int plan_load(struct plan *plan, struct phase *phase, const char *line, struct error *err)
{
	auto_strv struct strv warnings = {};

	if (parse_load(plan->scenario, phase, line, err))
		return -1;
	if (phase->load.stored_keys.count)
		return error_usage(err,
				   "drop --stored-keys: kvmpress works it out from the phases");
	load_options_warn(&phase->load, &warnings);
	for (size_t i = 0; i < warnings.count; i++)
		strv_addf(&plan->warnings, "phase %s: %s", phase->name, warnings.items[i]);
	count_requests(phase);
	phase->measured = phase->load.ratio.gets;
	phase->pressed = phase->measured && pressure_is_asked(plan->scenario);
	if (phase->measured)
		plan_reads(plan, phase);
	if (phase->measured && plan->scenario->duration)
		plan_warm_up(phase);
	phase->stores_all = stores_all(&phase->load);
	if (phase->load.ratio.sets)
		add_writes(plan, phase);
	return 0;
}

static int plan_phase(struct plan *plan, struct phase *phase, const struct scenario_phase *written,
		      struct error *err)
{
	auto_text struct text expanded = {};
	auto_strv struct strv words = {};

	*phase = (struct phase){ written->name, .is_load = *written->load,
				 .on_host = phase_is_on_host(written) };
	if (phase > plan->phases) {
		phase->items = phase[-1].items;
		phase->slab_bytes = phase[-1].slab_bytes;
		phase->may_expire = phase[-1].may_expire;
	}
	if (phase->is_load)
		return plan_load(plan, phase, written->load, err);
	/* A program's arguments may have a shell's own variables. */
	if (expand(plan->scenario, written->micro, &expanded, err) ||
	    (*written->exec ? strv_split(&words, written->exec, err) :
			      pasted_split(&words, text_str(&expanded), "kvmpress-micro", err)))
		return -1;
	return plan_micro_phase(plan, phase, written, &words, err);
}

int plan_phases(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;

	plan->phase_count = scenario->phase_count;
	plan->phases = xcalloc(plan->phase_count, sizeof(*plan->phases));
	for (size_t i = 0; i < plan->phase_count; i++)
		if (plan_phase(plan, &plan->phases[i], &scenario->phases[i], err))
			return phase_blame(plan, &plan->phases[i], err);
	return 0;
}
