// SPDX-License-Identifier: MIT
/* Gives a load its command line, and follows what the loads store in the cache. */
#include <inttypes.h>
#include <math.h>

#include "workload/load/load.h"

#define WARM_UP_SHARE 5 /* a fifth of the duration */
#define LONGEST_WARM_UP 600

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
	if (load->stored_keys.count)
		return error_usage(err,
				   "drop --stored-keys: kvmpress works it out from the phases");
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

static int parse(struct phase *phase, struct error *err)
{
	return load_options_parse(&load_of(phase)->flags, phase->argv.items + 1, err);
}

static int write_command(const struct workplan *work, struct phase *phase, const char *line,
			 struct error *err)
{
	const struct load_options *flags = &load_of(phase)->flags;
	uint64_t timeout = work->scenario->guest.timeout;

	strv_add(&phase->argv, "kvmpress-load");
	if (!strstr(line, MEMCACHED_SOCKET))
		strv_add_all(&phase->argv, "-S", MEMCACHED_SOCKET);
	/* The launcher must give up before the client does, since it can tell more of the cause. */
	if (timeout)
		strv_addf(&phase->argv, "--request-timeout=%" PRIu64, timeout + MAX(timeout, 60));
	if (phase_split(work, &phase->argv, line, "memtier_benchmark kvmpress-load", err) ||
	    parse(phase, err))
		return -1;
	if (work->scenario->duration && flags->ratio.gets)
		set_test_time(&phase->argv, work->scenario->duration);
	return parse(phase, err) ?: check_fits_a_phase(flags, err);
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
	const struct load_options *theirs = &load_of(writer)->flags, *ours = &load_of(phase)->flags;

	return writer != phase && theirs->ratio.sets &&
	       streq(theirs->key_prefix, ours->key_prefix) && overlap(theirs->keys, ours->keys);
}

/* A rewrite frees the old item, but a slab page stays with its class, so a new size adds up. */
static void add_writes(const struct workplan *work, struct phase *phase)
{
	struct load_phase *load = load_of(phase);
	double stored = keys_stored(&load->flags), cost = item_cost(&load->flags);
	double old_keys = 0, old_chunks = 0;

	for_each_load(earlier, work) {
		const struct load_options *old = &load_of(earlier)->flags;
		double shared;

		if (!writes_keys_of(earlier, phase))
			continue;
		shared = (double)overlap(old->keys, load->flags.keys) *
			 (keys_stored(old) / (double)range_size(old->keys)) *
			 (stored / (double)range_size(load->flags.keys));
		old_keys += shared;
		if (item_cost(old) == cost)
			old_chunks += shared;
	}
	load->items += fmax(stored - old_keys, 0);
	load->slab_bytes += fmax(stored - old_chunks, 0) * cost;
	load->may_expire |= load->flags.expiry.max > 0;
}

static int by_first_id(const void *a, const void *b)
{
	const struct range *left = a, *right = b;

	return (left->min > right->min) - (left->min < right->min);
}

/* Tells the load which keys must hit, so that it can count their misses apart. */
static void mark_stored_keys(const struct workplan *work, struct phase *phase)
{
	struct range ranges[MAX_PHASES];
	auto_text struct text list = {};
	size_t count = 0;

	for_each_load(earlier, work)
		if (writes_keys_of(earlier, phase) && load_of(earlier)->stores_all)
			ranges[count++] = load_of(earlier)->flags.keys;
	qsort(ranges, count, sizeof(*ranges), by_first_id);
	for (size_t i = 0; i < count;) {
		struct range joined = ranges[i];

		while (++i < count && ranges[i].min <= joined.max + 1)
			joined.max = MAX(joined.max, ranges[i].max);
		load_of(phase)->stored_keys += overlap(joined, load_of(phase)->flags.keys);
		text_addf(&list, "%s%" PRIu64 "-%" PRIu64, list.length ? "," : "", joined.min,
			  joined.max);
	}
	if (count)
		strv_addf(&phase->argv, "--stored-keys=%s", list.data);
}

static void plan_reads(struct workplan *work, struct phase *phase)
{
	struct load_phase *load = load_of(phase);
	const struct phase *writer = phase;
	const struct load_options *stored;

	mark_stored_keys(work, phase);
	for_each_load(earlier, work)
		if (writes_keys_of(earlier, phase))
			writer = earlier;
	stored = &load_of(writer)->flags;
	load->value_size = mean_value_size(stored);
	if (load->stored_keys < range_size(load->flags.keys))
		strv_addf(
			&work->warnings,
			"phase %s reads keys that no earlier phase is sure to store, so their misses are not judged",
			phase->name);
	if (load->flags.verify &&
	    (!stored->verify || stored->verify_seed != load->flags.verify_seed))
		strv_addf(
			&work->warnings,
			"phase %s will find values corrupt: phase %s does not store them with --verify and the same seed",
			phase->name, writer->name);
}

static void count_requests(struct phase *phase)
{
	const struct load_options *load = &load_of(phase)->flags;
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
static int plan_warm_up(struct phase *phase, struct error *err)
{
	const struct key_patterns pattern = load_of(phase)->flags.pattern;
	const char scattered[] = { (char)(pattern.set == 'P' ? 'R' : pattern.set), ':', 'R', '\0' };
	struct phase *warm_up = xcalloc(1, sizeof(*warm_up));

	*warm_up =
		(struct phase){ phase->name, phase->workload, phase->written, .leads_to = phase };
	phase->warm_up = warm_up;
	warm_up->own = xcalloc(1, sizeof(struct load_phase));
	*load_of(warm_up) = *load_of(phase);
	warm_up->seconds = MIN(DIV_ROUND_UP(phase->seconds, WARM_UP_SHARE), LONGEST_WARM_UP);
	strv_concat(&warm_up->argv, &phase->argv);
	set_test_time(&warm_up->argv, warm_up->seconds);
	load_args_set(&warm_up->argv, "randomize", "");
	if (strchr("SP", pattern.get))
		load_args_set(&warm_up->argv, "key-pattern", scattered);
	return parse(warm_up, err);
}

/* Each of the load's threads can keep a vCPU busy, and so can each connection's in memcached. */
static void warn_of_idle_vcpus(struct workplan *work, const struct phase *phase)
{
	const struct load_options *load = &load_of(phase)->flags;
	uint64_t busy = load->threads + load_client_count(load);

	if (phase->measured && busy < work->scenario->guest.vcpus)
		strv_addf(&work->warnings,
			  "phase %s can keep only %" PRIu64 " of the %" PRIu64
			  " vCPUs busy; give it -t ${guest.vcpus}",
			  phase->name, busy, work->scenario->guest.vcpus);
}

int load_plan(struct workplan *work, struct phase *phase, const char *line, struct error *err)
{
	struct load_phase *load = xcalloc(1, sizeof(*load));
	auto_strv struct strv warnings = {};

	for_each_load(earlier, work) {
		if (earlier != phase)
			*load = (struct load_phase){ .items = load_of(earlier)->items,
						     .slab_bytes = load_of(earlier)->slab_bytes,
						     .may_expire = load_of(earlier)->may_expire };
	}
	phase->own = load;
	if (write_command(work, phase, line, err))
		return -1;
	load_options_warn(&load->flags, &warnings);
	strv_for_each(warning, &warnings)
		strv_addf(&work->warnings, "phase %s: %s", phase->name, warning);
	count_requests(phase);
	phase->seconds = load->flags.test_time;
	phase->in_server = true;
	phase->measured = load->flags.ratio.gets;
	phase->under_pressure = phase->measured && pressure_is_asked(work->scenario);
	phase->judged_by_count = phase->under_pressure && strchr("GZH", load->flags.pattern.get);
	warn_of_idle_vcpus(work, phase);
	if (phase->measured)
		plan_reads(work, phase);
	load->stores_all = stores_all(&load->flags);
	if (load->flags.ratio.sets)
		add_writes(work, phase);
	return phase->measured && work->scenario->duration ? plan_warm_up(phase, err) : 0;
}
