// SPDX-License-Identifier: MIT
/* Compares a workload's needs with the free memory of the machine and of our cgroup. */
#include "loadgen/micro/free-memory.h"

#include "common/file.h"
#include "common/units.h"

#define CGROUPS "/sys/fs/cgroup"

/* The lowest @knob of our cgroup and those above it. */
static uint64_t cgroup_limit(const char *knob)
{
	auto_free char *list = file_read(AT_FDCWD, "/proc/self/cgroup");
	auto_free char *own = keyed_string(list ?: "", "0");
	uint64_t least = UINT64_MAX;

	for (char *end = own ? strchr(own, '\0') : NULL; end; end = strrchr(own, '/')) {
		auto_free char *path = NULL;
		uint64_t limit;

		*end = '\0';
		path = xasprintf(CGROUPS "%s/%s", own, knob);
		if (file_read_number(AT_FDCWD, path, &limit))
			least = MIN(least, limit);
	}
	return least;
}

int free_memory_check(const struct micro_options *options, struct error *err)
{
	auto_free char *meminfo = file_read(AT_FDCWD, "/proc/meminfo");
	uint64_t memory = UINT64_MAX / KIB / 2, swap = 0, available;

	keyed_number(meminfo ?: "", "MemAvailable", &memory);
	/* Swap holds no page cache, and would distort the metrics of os. */
	if (options->kind == MICRO_ANON || options->kind == MICRO_CHASE)
		keyed_number(meminfo ?: "", "SwapFree", &swap);
	available = MIN(memory * KIB, cgroup_limit("memory.max")) +
		    MIN(swap * KIB, cgroup_limit("memory.swap.max"));
	if (micro_memory(options) <= available)
		return 0;
	error_usage(err, "%s needs %s of memory, and there is room for %s", options->name,
		    format_size(micro_memory(options)).s, format_size(available).s);
	return error_fix(err, "lower --size%s",
			 micro_takes(options, "unit") ? ", or do it in smaller rounds with --unit" :
							"");
}
