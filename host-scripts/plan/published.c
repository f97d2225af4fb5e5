// SPDX-License-Identifier: MIT
#include "plan/published.h"

#include <inttypes.h>
#include <math.h>

#include "common/text.h"
#include "common/units.h"

#define ARCH "ppc64le"
#define SOCKETS 2
#define THREADS 184
#define NODE_CPUS 92
#define NODE_MEMORY (261659 * MIB)
#define NODE_FREE (259152 * MIB)
#define SWAP_SIZE (466838272 * KIB)
/* Kernels and firmware differ in how much they keep for themselves. */
#define SIZE_TOLERANCE 0.01

/* Only node 0 was used. The page size was not published, and is Ubuntu's. */
void published_facts(struct facts *facts)
{
	memset(facts, 0, sizeof(*facts));
	facts->arch = arch_find(ARCH);
	facts->runs_on = RUNS_ON_METAL;
	facts->page_size = 64 * KIB;
	facts->numa = true;
	facts->node_count = facts->swap_count = 1;
	facts->nodes[0] = (struct node){ .memory = NODE_MEMORY, .room = NODE_FREE };
	for (unsigned int cpu = 0; cpu < NODE_CPUS; cpu++)
		idset_add(&facts->nodes[0].cpus, cpu);
	facts->swaps[0] = (struct swap_area){ "an NVMe partition", true, SWAP_SIZE };
}

char *published_mismatch(const struct facts *facts)
{
	const struct node *node = &facts->nodes[0];

	if (!streq(facts->arch->name, ARCH))
		return xasprintf("this machine is %s", facts->arch->name);
	if (node->id || idset_count(&node->cpus) < NODE_CPUS ||
	    (double)node->memory < 0.95 * NODE_MEMORY)
		return xasprintf("this machine's first node, %u, has %u CPUs and %s", node->id,
				 idset_count(&node->cpus), format_size(node->memory).s);
	return NULL;
}

static void differ(struct strv *differences, const char *what, const char *here,
		   const char *published)
{
	strv_addf(differences, "%s: %s; published: %s", what, *here ? here : "unknown", published);
}

/* "6.3" matches "6.3.0-rc1", and not "6.30". */
static void compare_text(struct strv *differences, const char *what, const char *here,
			 const char *published)
{
	const char *rest = skip_prefix(here, published);

	if (!rest || (*rest >= '0' && *rest <= '9'))
		differ(differences, what, here, published);
}

static void compare_count(struct strv *differences, const char *what, uint64_t here,
			  uint64_t published)
{
	if (here != published)
		strv_addf(differences, "%s: %" PRIu64 "; published: %" PRIu64, what, here,
			  published);
}

static void compare_size(struct strv *differences, const char *what, uint64_t here,
			 uint64_t published)
{
	if (fabs((double)here / (double)published - 1) > SIZE_TOLERANCE)
		differ(differences, what, format_size(here).s, format_size(published).s);
}

static void compare_machine(struct strv *differences, const struct plan *plan, const json_t *host)
{
	const json_t *cpu = json_object_get(host, "cpu");
	const struct node *node = plan->places[0].node;

	compare_text(differences, "architecture", json_get_text(host, "arch"), ARCH);
	compare_text(differences, "runs on", json_get_text(host, "runs_on"), "metal");
	compare_text(differences, "CPU", json_get_text(cpu, "model"), "POWER9");
	compare_count(differences, "sockets", json_get_count(cpu, "sockets"), SOCKETS);
	compare_count(differences, "hardware threads", json_get_count(host, "cpus"), THREADS);
	compare_count(differences, "the node's CPUs", idset_count(&node->cpus), NODE_CPUS);
	compare_size(differences, "the node's memory", node->memory, NODE_MEMORY);
}

/* The swap of the highest priority is the one that gets used. */
static void compare_swap(struct strv *differences, const struct plan *plan, const json_t *host)
{
	const json_t *swap = NULL, *swaps = json_object_get(host, "swaps");
	auto_free char *kind = NULL, *node = xasprintf("%u", plan->places[0].node->id);
	json_t *other;
	size_t i;

	json_array_foreach(swaps, i, other)
		if (!swap || json_get_real(other, "priority") > json_get_real(swap, "priority"))
			swap = other;
	kind = xasprintf("a %s on %s", json_get_text(swap, "type"),
			 json_string_value(json_object_get(swap, "device")) ?:
				 json_get_text(swap, "path"));
	if (!skip_prefix(kind, "a partition on nvme"))
		differ(differences, "swap", kind, "a partition on NVMe");
	compare_size(differences, "the swap's size", json_get_count(swap, "size_bytes"), SWAP_SIZE);
	if (!streq(json_get_text(swap, "numa_node"), node))
		differ(differences, "the swap's node", json_get_text(swap, "numa_node"),
		       "the guest's");
	if (json_get_bool(host, "zswap"))
		differ(differences, "zswap", "on", "not mentioned");
}

static void compare_software(struct strv *differences, const json_t *host, const char *qemu)
{
	compare_text(differences, "system", json_get_text(host, "os"), "Ubuntu 22.04");
	compare_text(differences, "kernel", json_get_text(host, "kernel"), "6.3");
	compare_text(differences, "QEMU", qemu ?: "", "6.2");
	compare_text(differences, "lru_gen, as read back", json_get_text(host, "lru_gen"),
		     "0x0009");
	/* A kernel without THP never uses it. */
	compare_text(differences, "THP", json_string_value(json_object_get(host, "thp")) ?: "never",
		     "never");
	compare_text(differences, "THP's defrag",
		     json_string_value(json_object_get(host, "thp_defrag")) ?: "never", "never");
}

static void compare_workload(struct strv *differences, const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	auto_text struct text changed = {};
	const char *key;
	json_t *value;

	if (!*scenario->guest.disk)
		differ(differences, "the guest's system", "an initramfs",
		       "Ubuntu 22.04 on a virtio disk");
	differ(differences, "the guest's kernel", scenario->guest.kernel, "that of Ubuntu 22.04");
	differ(differences, "the client", "kvmpress-load", "memtier_benchmark 1.4.0");
	json_object_foreach(scenario->values, key, value)
		if (scenario_overrides(scenario, key) && !skip_prefix(key, "lab.") &&
		    !streq(key, "scenario.fit"))
			text_addf(&changed, "%s%s", changed.length ? ", " : "", key);
	if (changed.length)
		strv_addf(differences, "changed in the scenario: %s", changed.data);
}

void published_differences(struct strv *differences, const struct plan *plan, const json_t *host,
			   const char *qemu)
{
	if (!plan->places) {
		strv_add(differences, "there is no guest");
		return;
	}
	compare_machine(differences, plan, host);
	compare_swap(differences, plan, host);
	compare_software(differences, host, qemu);
	compare_workload(differences, plan);
}
