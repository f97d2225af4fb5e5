// SPDX-License-Identifier: MIT
/* The scenarios that the checks share. */
#include "check/stress-scenario.h"

#include <inttypes.h>

#include "check/checks-table.h"
#include "common/units.h"
#include "kernelfs/facts.h"
#include "scenario/matrix.h"
#include "scenario/parse.h"

#define VALUE_SIZE 32000
#define LOAD(keys) \
	"-P memcache_binary -c 1 -t 1 -d 32000 --verify --key-minimum=1 --key-maximum=" keys
#define FILL(keys) LOAD(keys) " --ratio 1:0 --key-pattern=P:P -n allkeys"
#define READ(keys) LOAD(keys) " --ratio 0:1 --key-pattern=S:S -n " keys
#define HOT(keys) LOAD(keys) " --ratio 0:1 --key-pattern=S:S --test-time=900"
#define KEYS_FOR_EACH_HOT_ONE 5
#define GUEST_OWN_MEMORY (256 * MIB)

/* Some parts of the exact checks need a file system on a disk. */
#define HOST              \
	"[host]\n"        \
	"lru_gen = y\n"   \
	"thp = never\n"   \
	"[pressure]\n"    \
	"limit = 16M\n"   \
	"[lab]\n"         \
	"cpus = 2\n"      \
	"scratch = 64M\n" \
	"swap = ssd\n"

/* Others need a second node. */
#define ANY_NODES HOST "[guest]\n"
#define TWO_NODES HOST "nodes = 2\n[guest]\n"

/* The exact checks make their own guests. This only gives them a host, a place and swap. */
#define BARE "kind = bare\n[phase read]\ntouch = read\n"

#define PHASE(name, load) "[phase " name "]\nload = " load "\n"
#define PHASES PHASE("fill", FILL("1024")) PHASE("read", READ("1024")) PHASE("hot", HOT("200"))

#define LINUX "memory = 256M\n" PHASES

/* Two nodes might not go with what the user asks for, and a real host has those that it has. */
static bool has_own_shape(const struct run_spec *spec)
{
	strv_for_each(override, &spec->overrides)
		for_each_entry(key, STRINGS("lab.cpus", "lab.nodes", "lab.threads", "lab.memory",
					    "guest.vcpus", "guest.nodes"))
			if (same_key(override, key))
				return true;
	return spec->native && !spec->own_boot;
}

const char *stress_scenario(const struct run_spec *spec)
{
	if (checks_need_linux(spec))
		return has_own_shape(spec) ? ANY_NODES LINUX : TWO_NODES LINUX;
	return has_own_shape(spec) ? ANY_NODES BARE : TWO_NODES BARE;
}

/*
 * Aging clears an accessed bit without a flush, and the CPU sets it again only on a TLB miss. So on
 * hardware the hot set must be well beyond the TLB's reach. The emulator flushes all the time.
 */
static int fit_hot_set(struct scenario *scenario, const struct facts *facts, struct error *err)
{
	uint64_t hot = 2 * facts->arch->tlb_entries * facts->page_size / VALUE_SIZE + 1;
	uint64_t all = KEYS_FOR_EACH_HOT_ONE * hot;
	uint64_t bytes = ROUND_UP(GUEST_OWN_MEMORY + all * VALUE_SIZE / 4 * 5, 256 * MIB);
	auto_free char *memory = xasprintf("%" PRIu64 "M", bytes / MIB);
	auto_free char *fill = xasprintf(FILL("%" PRIu64), all);
	auto_free char *read = xasprintf(READ("%" PRIu64), all, all);
	auto_free char *busy = xasprintf(HOT("%" PRIu64), hot);

	if (facts->runs_on == RUNS_ON_EMULATOR || scenario_is_bare(scenario))
		return 0;
	if (!scenario_overrides(scenario, "guest.memory") &&
	    scenario_derive(scenario, "guest.memory", memory, "stress", err))
		return -1;
	return scenario_derive(scenario, "phase.fill.load", fill, "stress", err)	 ?:
		       scenario_derive(scenario, "phase.read.load", read, "stress", err) ?:
		       scenario_derive(scenario, "phase.hot.load", busy, "stress", err);
}

/* The guest keeps off the lab's first CPU. A kernel without NUMA sees only one node. */
static int fit_node(struct scenario *scenario, const struct facts *facts, struct error *err)
{
	if (scenario->lab.nodes != 2 || facts->node_count != 2 ||
	    scenario_overrides(scenario, "lab.nodes"))
		return 0;
	return scenario_derive(scenario, "guest.nodes", "1", "stress", err);
}

int stress_scenario_fit(struct scenario *scenario, const struct facts *facts, struct error *err)
{
	return fit_node(scenario, facts, err) ?: fit_hot_set(scenario, facts, err);
}
