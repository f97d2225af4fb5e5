// SPDX-License-Identifier: MIT
/* Reads this machine's nodes, CPUs, memory and swap. */
#include "kernelfs/facts.h"

#include <numa.h>
#include <stdio.h>
#include <sys/sysinfo.h>

#include "common/file.h"
#include "common/units.h"
#include "kernelfs/kernelfs.h"
#include "support/bind.h"

/*
 *	Filename		Type		Size		Used		Priority
 *	/swap\040file		file		1048572		0		-2
 */
void facts_parse_swaps(struct facts *facts, const char *text)
{
	facts->swap_count = 0;
	for_each_line(line, next_line(text)) {
		struct swap_area *area = &facts->swaps[facts->swap_count];
		int length = (int)strcspn(line, " \t\n");
		const char *type = line + length + strspn(line + length, " \t");
		char *at;

		if (facts->swap_count == MAX_SWAPS || !length)
			break;
		snprintf(area->path, sizeof(area->path), "%.*s", length, line);
		unescape_path(area->path);
		area->partition = skip_prefix(type, "partition");
		area->size = strtoull(type + strcspn(type, " \t\n"), &at, 10) * KIB;
		area->used = strtoull(at, &at, 10) * KIB;
		area->priority = (int)strtol(at, NULL, 10);
		facts->swap_count++;
	}
}

void facts_read_swaps(struct facts *facts)
{
	auto_free char *swaps = file_read(AT_FDCWD, "/proc/swaps");

	facts_parse_swaps(facts, swaps ?: "");
}

/*
 * The memory that is available on a node is the sum over its zones in /proc/zoneinfo:
 *
 *	Node 0, zone   Normal
 *	  pages free     7432
 *	        boost    0
 *	        high     1811
 *	        protection: (0, 0, 0, 0)
 *	      nr_zone_inactive_anon 912
 *	    cpu: 0
 *	              count: 311
 */
struct zone {
	uint64_t usable, reserved;
};

static void take_line(struct zone *zone, const char *line)
{
	/* "count" is a CPU's own list of free pages. A boost is part of "high", and wears off. */
	static const char *const usable[] = { "pages free ",
					      "count: ",
					      "boost ",
					      "nr_zone_inactive_anon ",
					      "nr_zone_active_anon ",
					      "nr_zone_inactive_file ",
					      "nr_zone_active_file " };
	const char *rest;

	line += strspn(line, " ");
	for (size_t i = 0; i < ARRAY_SIZE(usable); i++)
		if ((rest = skip_prefix(line, usable[i])))
			zone->usable += strtoull(rest, NULL, 10);
	/* The last number is what the zone withholds from programs, which may use any zone. */
	if (skip_prefix(line, "protection: "))
		rest = memrchr(line, ' ', strcspn(line, "\n"));
	else
		rest = skip_prefix(line, "high ");
	if (rest)
		zone->reserved += strtoull(rest, NULL, 10);
}

uint64_t zoneinfo_available(const char *text, unsigned int node)
{
	auto_free char *title = xasprintf("Node %u,", node);
	struct zone zone = {};
	bool ours = false;
	uint64_t pages = 0;

	for_each_line(line, text) {
		if (skip_prefix(line, "Node "))
			ours = skip_prefix(line, title);
		if (ours)
			take_line(&zone, line);
		if (*next_line(line) && !skip_prefix(next_line(line), "Node "))
			continue;
		pages += zone.usable - MIN(zone.usable, zone.reserved);
		zone = (struct zone){};
	}
	return pages;
}

/* It is among the "per-node stats", which come once, in the node's first zone that has memory. */
uint64_t zoneinfo_slab(const char *text, unsigned int node)
{
	auto_free char *title = xasprintf("Node %u,", node);
	bool ours = false;

	for_each_line(line, text) {
		const char *pages = skip_prefix(line + strspn(line, " "), "nr_slab_reclaimable ");

		if (skip_prefix(line, "Node "))
			ours = skip_prefix(line, title);
		if (ours && pages)
			return strtoull(pages, NULL, 10);
	}
	return 0;
}

bool node_available(unsigned int node, bool with_slab, uint64_t *bytes)
{
	auto_free char *text = file_read(AT_FDCWD, "/proc/zoneinfo");

	if (text)
		*bytes = (zoneinfo_available(text, node) + with_slab * zoneinfo_slab(text, node)) *
			 getpagesize();
	return text;
}

/* Our affinity has only CPUs that are online, and in our cpuset. */
static void read_node(struct node *node, int id, const struct idset *allowed)
{
	struct bitmask *cpus = numa_allocate_cpumask();
	long long memory = numa_node_size64(id, NULL);

	node->id = id;
	numa_node_to_cpus(id, cpus);
	for_each_id(cpu, allowed)
		if (numa_bitmask_isbitset(cpus, cpu))
			idset_add(&node->cpus, cpu);
	numa_bitmask_free(cpus);
	if (memory > 0 && numa_bitmask_isbitset(numa_all_nodes_ptr, id))
		node->memory = memory;
}

static void read_nodes(struct facts *facts, const struct idset *allowed)
{
	for (int id = 0; id <= numa_max_node() && facts->node_count < MAX_NODES; id++)
		if (numa_bitmask_isbitset(numa_nodes_ptr, id))
			read_node(&facts->nodes[facts->node_count++], id, allowed);
	for (struct node *node = facts->nodes; node < facts->nodes + facts->node_count; node++)
		for (size_t i = 0; i < facts->node_count; i++)
			node->distances[i] = numa_distance((int)node->id, (int)facts->nodes[i].id);
}

/* Each list starts with its lowest number. */
static void read_cores(struct facts *facts, const struct idset *allowed)
{
	for_each_id(cpu, allowed) {
		auto_free char *path = xasprintf(
			"/sys/devices/system/cpu/cpu%u/topology/thread_siblings_list", cpu);
		auto_free char *siblings = file_read(AT_FDCWD, path);

		if (siblings)
			facts->thread_of[cpu] = cpu - MIN(strtoul(siblings, NULL, 10), cpu);
	}
}

enum runs_on facts_runs_on(const struct arch *own)
{
	return getenv(LAB_VARIABLE) ? RUNS_ON_EMULATOR : own->runs_on();
}

int facts_read(struct facts *facts, struct error *err)
{
	auto_free char *zswap = file_read(AT_FDCWD, "/sys/module/zswap/parameters/enabled");
	struct idset allowed;

	memset(facts, 0, sizeof(*facts));
	facts->arch = host_arch(err);
	if (!facts->arch)
		return -1;
	facts->counted = streq(getenv(LAB_VARIABLE) ?: "", LAB_COUNTED);
	facts->runs_on = facts_runs_on(facts->arch);
	facts->emulator = strtoul(getenv(EMULATOR_VARIABLE) ?: "", NULL, 10);
	facts->page_size = getpagesize();
	facts->zswap = zswap && streq(zswap, "Y");
	facts_read_swaps(facts);
	facts->numa = numa_available() >= 0;
	bound_cpus(0, &allowed);
	read_cores(facts, &allowed);
	if (facts->numa) {
		read_nodes(facts, &allowed);
	} else {
		facts->node_count = 1;
		facts->nodes[0] = (struct node){ 0, allowed, get_phys_pages() * facts->page_size };
	}
	for (struct node *node = facts->nodes; node < facts->nodes + facts->node_count; node++)
		if (node->memory && !node_available(node->id, true, &node->available))
			return error_sys(err, "cannot read /proc/zoneinfo");
	return 0;
}
