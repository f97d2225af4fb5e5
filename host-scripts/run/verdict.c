// SPDX-License-Identifier: MIT
#include "run/verdict.h"

#include <inttypes.h>
#include <math.h>

#include "common/figure.h"
#include "common/units.h"
#include "plan/expect.h"

#define MAX_FIGURES 8
#define DEVIATIONS 6

/* A reason that names the phase and the guest. */
static PRINTF(4, 5) void object(struct result *result, const struct measured *measured,
				enum status verdict, const char *format, ...)
{
	auto_free char *reason = NULL;
	va_list args;

	va_start(args, format);
	reason = xvasprintf(format, args);
	va_end(args);
	if (measured->phase->on_host)
		result_judge(result, verdict, "phase %s: %s", measured->phase->name, reason);
	else
		result_judge(result, verdict, "phase %s: guest %zu: %s", measured->phase->name,
			     measured->guest, reason);
}

static const char *first_example(const json_t *totals, const char *key)
{
	return json_string_value(json_array_get(json_object_get(totals, key), 0)) ?:
										    "(no key given)";
}

/* Damage to an item can look like an expiry, so those count only if the scenario sets any. */
static uint64_t items_dropped(const struct measured *measured)
{
	const json_t *stats = measured->server;
	uint64_t evicted = json_get_count(stats, "evictions") +
			   json_get_count(stats, "slab_reassign_evictions_nomem");

	if (!measured->phase->may_expire)
		return evicted;
	return evicted + json_get_count(stats, "get_expired") + json_get_count(stats, "reclaimed") +
	       json_get_count(stats, "crawler_reclaimed");
}

/* The most misses that @dropped of the stored keys can cause. */
static double misses_explained(const struct measured *measured, double dropped)
{
	const struct load_options *load = &measured->phase->load;
	double gets = (double)json_get_count(measured->totals, "stored_gets");
	double keys = (double)MAX(measured->phase->stored_keys, 1);
	double in_step = (double)clients_in_step(load), mean = gets * dropped / keys;

	if (!dropped)
		return 0;
	switch (load->pattern.get) {
	case 'R':
		return mean + DEVIATIONS * (sqrt(mean * in_step) + in_step);
	case 'S':
	case 'P':
		/*
		 * Each pass meets each dropped key once. Under --test-time, some clients are ahead.
		 */
		return dropped * in_step * ceil(gets / in_step / keys + 1) *
		       (load->test_time ? 2 : 1);
	default:
		/* One popular key may account for any number. */
		return gets;
	}
}

static void judge_misses(struct result *result, const struct measured *measured)
{
	uint64_t misses = json_get_count(measured->totals, "stored_misses"),
		 dropped = items_dropped(measured);
	const char *key = first_example(measured->totals, "missing_examples");

	if ((double)misses <= misses_explained(measured, (double)dropped))
		return;
	if (!measured->server)
		object(result, measured, STATUS_INVALID,
		       "%" PRIu64
		       " gets of stored keys missed, such as %s, and memcached could not be asked why",
		       misses, key);
	else
		object(result, measured, STATUS_FAIL,
		       "%" PRIu64 " gets of stored keys missed, such as %s; the %" PRIu64
		       " items that memcached evicted or expired explain at most %.0f",
		       misses, key, dropped, misses_explained(measured, (double)dropped));
}

void judge_data(struct result *result, const struct measured *measured)
{
	uint64_t corrupt = json_get_count(measured->totals, "corrupt"),
		 errors = json_get_count(measured->totals, "errors");

	if (corrupt)
		object(result, measured, STATUS_FAIL,
		       "%" PRIu64 " value%s came back corrupt; the first is %s", corrupt,
		       plural(corrupt), first_example(measured->totals, "corrupt_examples"));
	if (errors)
		object(result, measured, STATUS_FAIL,
		       "memcached refused %" PRIu64 " request%s (its console log says why)", errors,
		       plural(errors));
	judge_misses(result, measured);
}

/*
 * memory.stat has pswpin only from Linux 6.13. Before that, workingset_refault_anon misses most of
 * them on 6.1 with MGLRU, and pgmajfault misses readahead. Both err low, so take the larger.
 */
const char *guest_swap_ins(const struct sample *host, uint64_t *pages)
{
	uint64_t refaults = 0, faults = 0, file = 0, from_zswap = 0;
	bool counted;

	sample_find(host, "cgroup.zswpin", &from_zswap);
	if (sample_find(host, "cgroup.pswpin", pages)) {
		*pages += from_zswap;
		return "pswpin";
	}
	counted = sample_find(host, "cgroup.workingset_refault_anon", &refaults);
	counted |= sample_find(host, "cgroup.pgmajfault", &faults);
	sample_find(host, "cgroup.workingset_refault_file", &file);
	faults -= MIN(faults, file);
	*pages = MAX(refaults, faults);
	return !counted ? NULL : refaults >= faults ? "workingset_refault_anon" : "pgmajfault";
}

static json_t *add_evidence(json_t *list, const struct measured *measured, struct figure figure)
{
	json_t *item = json_object();

	if (!measured->phase->on_host)
		json_set_count(item, "guest", measured->guest);
	json_object_update_new(item, figure_to_json(figure));
	json_array_append_new(list, item);
	return item;
}

static void check_limit(struct result *result, const struct measured *measured, json_t *list)
{
	const struct phase *phase = measured->phase;

	add_evidence(list, measured,
		     (struct figure){ "limit", measured->limit, "<", phase->footprint, "bytes" });
	if (measured->limit >= phase->footprint)
		object(result, measured, STATUS_INVALID,
		       "it may keep %s, which is not less than the workload's %s\n"
		       "  raise pressure.overcommit above 1",
		       format_size(measured->limit).s, format_size(phase->footprint).s);
}

static void check_aging(struct result *result, const struct measured *measured, json_t *list)
{
	uint64_t asked = 0;

	sample_find(measured->counters, "guest.kvm_age_hva", &asked);
	add_evidence(list, measured, (struct figure){ "aging", asked, ">", 0, "events" });
	if (!asked)
		object(result, measured, STATUS_INVALID, "the host never asked KVM to age its RAM");
}

/* The accesses that may have found their page in swap. A first store to one finds nothing. */
static double count_accesses(const struct measured *measured)
{
	const struct phase *phase = measured->phase;
	double ops = json_number_value(json_at(measured->totals, "metrics/ops/value"));
	double rounds = json_number_value(json_at(measured->totals, "metrics/rounds/value"));

	if (phase->is_load)
		return (double)json_get_count(measured->totals, "hits");
	return fmax(ops - rounds * (double)phase->footprint / (double)measured->page_size, 0);
}

static void check_swap_ins(struct result *result, const struct measured *measured, json_t *list)
{
	const struct phase *phase = measured->phase;
	uint64_t expected = (uint64_t)fmin(
		expect_swap_ins_per_hit(phase, measured->limit, measured->page_size) *
			count_accesses(measured),
		0x1p62);
	uint64_t bound = MAX((uint64_t)ceil(SWAP_IN_SHARE * (double)expected),
			     LEAST_SWAPPED_IN / measured->page_size),
		 pages;
	const char *counter = guest_swap_ins(measured->counters, &pages);
	json_t *item = add_evidence(list, measured,
				    (struct figure){ "swap_ins", pages, ">=", bound, "pages" });

	json_set_count(item, "expected", expected);
	json_set_text(item, "counter", counter);
	if (pages < bound)
		object(result, measured, STATUS_INVALID,
		       "it swapped in %" PRIu64 " pages; the plan expects %" PRIu64
		       ", and at least %" PRIu64 " are needed",
		       pages, expected, bound);
}

void judge_evidence(struct result *result, const struct measured *measured, json_t *list)
{

	check_limit(result, measured, list);
	if (!measured->phase->on_host)
		check_aging(result, measured, list);
	check_swap_ins(result, measured, list);
}

/* Whether a figure holds is worked out anew. */
static void check_figure(struct result *result, const struct measured *measured,
			 const json_t *given, json_t *list)
{
	const struct figure figure = { json_get_text(given, "name"), json_get_count(given, "value"),
				       json_get_text(given, "relation"),
				       json_get_count(given, "bound"),
				       json_get_text(given, "unit") };
	auto_free char *line = figure_describe(add_evidence(list, measured, figure));

	if (!figure_holds(figure))
		object(result, measured, STATUS_INVALID, "the work was not all done: %s", line);
}

void judge_work(struct result *result, const struct measured *measured, json_t *list)
{
	const json_t *given = json_object_get(measured->totals, "evidence");
	uint64_t hits = json_get_count(measured->totals, "hits");

	if (measured->phase->is_load) {
		add_evidence(list, measured, (struct figure){ "hits", hits, ">", 0, "keys" });
		if (!hits)
			object(result, measured, STATUS_INVALID,
			       "no get hit, so nothing was read back\n"
			       "  store the same keys in an earlier phase");
		return;
	}
	if (!json_array_size(given) || json_array_size(given) > MAX_FIGURES)
		object(result, measured, STATUS_INVALID, "it gave no evidence of its work");
	for (size_t i = 0; i < MIN(json_array_size(given), MAX_FIGURES); i++)
		check_figure(result, measured, json_array_get(given, i), list);
}
