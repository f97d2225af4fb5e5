// SPDX-License-Identifier: MIT
#include "plan/fit.h"

#include <inttypes.h>
#include <math.h>

#include "common/units.h"
#include "plan/fit-load.h"
#include "plan/fit-micro.h"
#include "plan/memcached.h"
#include "plan/places.h"

/* What an emulated guest gets through in a minute or two. */
#define EMULATED_GUESTS 2
#define EMULATED_FOOTPRINT (48 * MIB)
#define EMULATED_ITEMS 16000
#define EMULATED_REQUESTS 2000
#define EMULATED_SECONDS 10

#define LEAST_MEMORY_PER_GUEST (256 * MIB)

struct fitter {
	struct scenario *scenario;
	const struct facts *facts;
	bool emulated, may_grow;
	uint64_t old_vcpus;
	uint64_t room; /* what each guest may keep resident */
	struct error *err;
};

static int change(struct fitter *fitter, const char *key, const char *value)
{
	const char *old = json_get_text(fitter->scenario->values, key);

	if (!strcasecmp(old, value))
		return 0;
	strv_addf(&fitter->scenario->fit_changes, "%s: %s -> %s", key, *old ? old : "the default",
		  value);
	return scenario_change(fitter->scenario, key, value, "--fit", fitter->err);
}

static int change_count(struct fitter *fitter, const char *key, uint64_t old, uint64_t count)
{
	auto_free char *value = xasprintf("%" PRIu64, count);

	return count == old ? 0 : change(fitter, key, value);
}

/*
 * Nine tenths of the node, cut to four significant bits. Two kernels leave slightly different
 * amounts free, and must still get the same workload.
 */
static uint64_t steady_room(const struct node *node)
{
	uint64_t room = MIN(node->memory / 10 * 9, node->room);
	int spare_bits = MAX(60 - __builtin_clzll(room | 1), 0);

	return room >> spare_bits << spare_bits;
}

/* Every node is taken to be as small as the smallest of them. */
static int fit_guests(struct fitter *fitter)
{
	struct scenario *scenario = fitter->scenario;
	const struct node *nodes[MAX_NODES];
	int count = places_choose_nodes(nodes, scenario, fitter->facts, fitter->err);
	uint64_t cpus = UINT64_MAX, room = UINT64_MAX, used, guests, each, vcpus;

	if (count < 0 && !change(fitter, "guest.nodes", "auto"))
		count = places_choose_nodes(nodes, scenario, fitter->facts, fitter->err);
	if (count < 0)
		return -1;
	used = MAX(MIN((uint64_t)count, scenario->guest.count), 1);
	for (size_t i = 0; i < used; i++) {
		cpus = MIN(cpus, idset_count(&places_cpu_node(fitter->facts, nodes[i])->cpus));
		room = MIN(room, steady_room(nodes[i]));
	}
	guests = fitter->emulated ? EMULATED_GUESTS :
				    used * MAX(MIN(cpus, room / LEAST_MEMORY_PER_GUEST), 1);
	guests = MIN(guests, scenario->guest.count);
	each = MAX(DIV_ROUND_UP(guests, used), 1);
	fitter->room = room / each;
	if (streq(scenario->guest.pin, "vcpu") && cpus <= each &&
	    change(fitter, "guest.pin", "node"))
		return -1;
	vcpus = MAX((cpus - streq(scenario->guest.pin, "vcpu")) / each, 1);
	vcpus = MIN(vcpus, fitter->may_grow ? MAX_VCPUS : scenario->guest.vcpus);
	return change_count(fitter, "guest.count", scenario->guest.count, guests) ?:
		       change_count(fitter, "guest.vcpus", scenario->guest.vcpus, vcpus);
}

static double choose_scale(const struct fitter *fitter, const struct plan *plan)
{
	double scale =
		(double)fitter->room / (double)MIN(plan->limit ?: UINT64_MAX, plan->footprint);

	if (fitter->emulated) {
		scale = fmin(scale, (double)EMULATED_FOOTPRINT / (double)plan->footprint);
		scale = fmin(scale,
			     EMULATED_ITEMS / fmax(plan->phases[plan->phase_count - 1].items, 1));
	}
	return fitter->may_grow ? scale : fmin(scale, 1);
}

static int fit_memcached(struct fitter *fitter, const struct plan *plan, double scale)
{
	const struct scenario *scenario = fitter->scenario;
	auto_strv struct strv args = {};
	auto_free char *line = NULL;
	bool changed = false;

	strv_split(&args, scenario->memcached_args, fitter->err);
	if (scenario->guest.vcpus != fitter->old_vcpus)
		changed = memcached_args_drop(&args, "-t", "--threads");
	if (scale != 1 && memcached_args_drop(&args, "-m", "--memory-limit")) {
		strv_add(&args, "-m");
		strv_addf(&args, "%.0f", fmax(round((double)plan->cache_memory * scale / MIB), 4));
		changed = true;
	}
	line = strv_join(&args);
	return changed ? change(fitter, "memcached.args", line) : 0;
}

/* The sizes that were given for the workload of @old. */
static int fit_sizes(struct fitter *fitter, const struct plan *old)
{
	const struct scenario *scenario = fitter->scenario;
	auto_free char *limit = NULL;
	struct plan plan;
	int result;

	if ((scenario->guest.memory && change(fitter, "guest.memory", "auto")) ||
	    (scenario->host.swap_size && change(fitter, "host.swap_size", "auto")))
		return -1;
	if (!scenario->pressure.limit || !pressure_is_asked(scenario))
		return 0;
	/* Slab pages and the hash table come in steps, so the footprint does not scale exactly. */
	result = plan_workload(&plan, scenario, fitter->facts, fitter->err);
	limit = xasprintf("%.0fK", fmax((double)old->limit * (double)plan.footprint /
						(double)old->footprint / KIB,
					64));
	plan_free(&plan);
	return result ?: change(fitter, "pressure.limit", limit);
}

static int fit_cache(struct fitter *fitter, const struct plan *plan)
{
	const struct load_fit how = {
		.keys = choose_scale(fitter, plan),
		.threads = (double)fitter->scenario->guest.vcpus / (double)fitter->old_vcpus,
		.most_requests = fitter->emulated ? EMULATED_REQUESTS : UINT64_MAX,
		.most_seconds = fitter->emulated ? EMULATED_SECONDS : UINT64_MAX,
	};

	if (!plan->memcached.count)
		return 0;
	if (fit_loads(fitter->scenario, plan, &how, fitter->err) ||
	    fit_memcached(fitter, plan, how.keys))
		return -1;
	return how.keys == 1 ? 0 : fit_sizes(fitter, plan);
}

static int fit_others(struct fitter *fitter, const struct plan *plan)
{
	struct micro_fit how = {
		.guest_room = fitter->room,
		.most_memory = fitter->emulated ? EMULATED_FOOTPRINT : UINT64_MAX,
		.most_seconds = fitter->emulated ? EMULATED_SECONDS : UINT64_MAX,
		.emulated = fitter->emulated,
	};
	size_t changes = fitter->scenario->fit_changes.count;

	for (size_t i = 0; i < fitter->facts->node_count; i++)
		how.host_room += MIN(steady_room(&fitter->facts->nodes[i]), UINT64_MAX / MAX_NODES);
	if (fit_micros(fitter->scenario, plan, &how, fitter->err))
		return -1;
	return changes == fitter->scenario->fit_changes.count ? 0 : fit_sizes(fitter, plan);
}

static int fit_phases(struct fitter *fitter, int (*fit)(struct fitter *, const struct plan *))
{
	struct plan plan;
	int result = plan_workload(&plan, fitter->scenario, fitter->facts, fitter->err) ?:
			     fit(fitter, &plan);

	plan_free(&plan);
	return result;
}

/* A duration from the command line is meant for this very run. */
static int fit_duration(struct fitter *fitter)
{
	const struct scenario *scenario = fitter->scenario;

	if (!fitter->emulated || scenario_overrides(scenario, "scenario.duration"))
		return 0;
	return change_count(fitter, "scenario.duration", scenario->duration,
			    MIN(scenario->duration, EMULATED_SECONDS));
}

int scenario_fit(struct scenario *scenario, const struct facts *facts, struct error *err)
{
	struct fitter fitter = {
		.scenario = scenario,
		.facts = facts,
		.emulated = facts->runs_on == RUNS_ON_EMULATOR,
		.may_grow = streq(scenario->fit, "node"),
		.old_vcpus = scenario->guest.vcpus,
		.err = err,
	};

	/* The lab swaps to a disk of its own. */
	if (fitter.emulated && scenario->host.swap[0] == '/' &&
	    change(&fitter, "host.swap", "auto"))
		return -1;
	if ((scenario->guest.count && fit_guests(&fitter)) || fit_duration(&fitter))
		return -1;
	return fit_phases(&fitter, fit_others) ?: fit_phases(&fitter, fit_cache);
}
