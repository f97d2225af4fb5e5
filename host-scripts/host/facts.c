// SPDX-License-Identifier: MIT
#include "host/facts.h"

#include <numa.h>
#include <stdio.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "common/file.h"
#include "common/units.h"
#include "host/kernelfs.h"
#include "support/bitmask.h"

const struct arch *host_arch(struct error *err)
{
	const struct arch *arch;
	struct utsname name;

	uname(&name);
	arch = arch_find(name.machine);
	if (!arch)
		error_set(err, STATUS_SKIP, "kvmpress runs only on x86_64, and this is %s",
			  name.machine);
	return arch;
}

static enum runs_on detect_machine(void)
{
#ifdef __x86_64__
	unsigned int eax, ebx, ecx, edx, signature[3];

	__cpuid(1, eax, ebx, ecx, edx);
	if (!(ecx >> 31))
		return RUNS_ON_METAL;
	__cpuid(0x40000000, eax, signature[0], signature[1], signature[2]);
	if (!memcmp(signature, "TCGTCGTCGTCG", sizeof(signature)))
		return RUNS_ON_EMULATOR;
#endif
	return RUNS_ON_VM;
}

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

static void read_node(struct node *node, int id, struct bitmask *allowed)
{
	struct bitmask *cpus = numa_allocate_cpumask();
	long long memory = numa_node_size64(id, NULL);
	auto_free char *list = NULL;

	numa_node_to_cpus(id, cpus);
	for (unsigned int cpu = 0; cpu < cpus->size; cpu++)
		if (!numa_bitmask_isbitset(allowed, cpu))
			numa_bitmask_clearbit(cpus, cpu);
	list = bitmask_to_list(cpus);
	node->id = id;
	node->cpu_count = numa_bitmask_weight(cpus);
	snprintf(node->cpus, sizeof(node->cpus), "%s", list);
	node->memory = memory > 0 && numa_bitmask_isbitset(numa_all_nodes_ptr, id) ? memory : 0;
	numa_bitmask_free(cpus);
}

static void read_nodes(struct facts *facts)
{
	struct bitmask *allowed = numa_allocate_cpumask();

	numa_sched_getaffinity(0, allowed);
	for (int id = 0; id <= numa_max_node() && facts->node_count < MAX_NODES; id++)
		if (numa_bitmask_isbitset(numa_nodes_ptr, id))
			read_node(&facts->nodes[facts->node_count++], id, allowed);
	numa_bitmask_free(allowed);
}

int facts_read(struct facts *facts, struct error *err)
{
	auto_free char *zswap = file_read(AT_FDCWD, "/sys/module/zswap/parameters/enabled");

	memset(facts, 0, sizeof(*facts));
	facts->arch = host_arch(err);
	facts->runs_on = detect_machine();
	facts->page_size = getpagesize();
	facts->zswap = zswap && streq(zswap, "Y");
	facts_read_swaps(facts);
	facts->numa = numa_available() >= 0;
	if (facts->numa) {
		read_nodes(facts);
	} else {
		facts->node_count = 1;
		facts->nodes[0].cpu_count = get_nprocs();
		facts->nodes[0].memory = get_phys_pages() * facts->page_size;
	}
	return facts->arch ? 0 : -1;
}
