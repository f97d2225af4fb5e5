// SPDX-License-Identifier: MIT
/* Fuzzes each parser of something that a kernel wrote, or that a kernel is. */
#include "fuzz.h"
#include "kernel/kernel.h"
#include "kernelfs/facts.h"
#include "kernelfs/generations.h"
#include "kernelfs/host-description.h"
#include "kernelfs/kernelfs.h"
#include "kernelfs/kmsg.h"
#include "machine/placement.h"

static void parse_text(const char *text)
{
	static struct facts facts;
	auto_json json_t *placement = json_object();
	auto_free char *line = NULL;
	struct generations generations;
	struct idset cpus;
	struct error err;
	uint64_t number;

	facts_parse_swaps(&facts, text);
	zoneinfo_available(text, 0);
	generations_parse(text, "/g", 0, &generations);
	kmsg_parse(text, &line);
	numa_maps_check(text, 0x7f00, 0, placement, &err);
	keyed_number(text, "pswpin", &number);
	idset_parse(&cpus, text, &err);
	kconfig_check_guest(text, true, &err);
	free(mounts_find(text, "cgroup2"));
	for_each_entry(arch, arches)
		free(arch->cpu_model(text));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	char release[RELEASE_SIZE];
	struct error err;

	parse_text(text);
	free(notes_build_id((const char *)data, size));
	for_each_entry(arch, arches)
		arch->inspect_kernel(data, size, release, &err);
	return 0;
}
