// SPDX-License-Identifier: MIT
#include "vm/placement.h"

#include <dirent.h>
#include <inttypes.h>
#include <numaif.h>

#include "common/file.h"
#include "support/bitmask.h"

/* Not numa_bind(), which prints its errors and returns nothing. */
int placement_bind(const struct node *node, struct error *err)
{
	struct bitmask *cpus = numa_parse_cpustring_all(node->cpus);
	struct bitmask *nodes = numa_bitmask_setbit(numa_allocate_nodemask(), node->id);
	int result = 0;

	if (!cpus || numa_sched_setaffinity(0, cpus))
		result = error_sys(err, "cannot bind QEMU to CPUs %s", node->cpus);
	else if (set_mempolicy(MPOL_BIND, nodes->maskp, nodes->size + 1))
		result = error_sys(err, "cannot bind QEMU's memory to node %u", node->id);
	if (cpus)
		numa_bitmask_free(cpus);
	numa_bitmask_free(nodes);
	return result;
}

/* NULL if the thread has ended. */
static char *thread_cpus(pid_t thread)
{
	struct bitmask *cpus = numa_allocate_cpumask();
	char *list = numa_sched_getaffinity(thread, cpus) < 0 ? NULL : bitmask_to_list(cpus);

	numa_bitmask_free(cpus);
	return list;
}

static int check_threads(pid_t qemu, const struct node *node, json_t *placement, struct error *err)
{
	auto_free char *path = xasprintf("/proc/%d/task", qemu);
	DIR *threads = opendir(path);
	size_t count = 0;
	int result = 0;

	if (!threads)
		return error_sys(err, "cannot list QEMU's threads");
	for (struct dirent *entry; !result && (entry = readdir(threads));) {
		pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
		auto_free char *cpus = thread ? thread_cpus(thread) : NULL;

		if (!cpus)
			continue;
		json_set_text(placement, "cpus", cpus);
		json_set_count(placement, "threads", ++count);
		if (!streq(cpus, node->cpus))
			result = error_set(
				err, STATUS_ERROR,
				"QEMU's thread %d may run on CPUs %s, not on %s as we bound it",
				thread, cpus, node->cpus);
	}
	closedir(threads);
	return result;
}

/*	7f3c5be00000 bind:0 anon=36000 dirty=36000 N0=36000 kernelpagesize_kB=4 */
int placement_check_memory(const char *numa_maps, uint64_t ram, unsigned int node,
			   json_t *placement, struct error *err)
{
	auto_free char *address = xasprintf("%" PRIx64, ram), *wanted = xasprintf("bind:%u", node);
	auto_free char *line = keyed_string(numa_maps, address);
	char *rest = line;
	const char *policy = strsep(&rest, " ");
	bool stray = false;

	if (!policy)
		return error_set(err, STATUS_ERROR,
				 "QEMU's numa_maps lacks the guest's RAM at 0x%s", address);
	json_set_text(placement, "memory_policy", policy);
	for (char *word; (word = strsep(&rest, " "));) {
		char *pages = strchr(word, '=');

		if (word[0] != 'N' || !pages)
			continue;
		*pages++ = '\0';
		json_set_count(json_child(placement, "pages_by_node"), word + 1,
			       strtoull(pages, NULL, 10));
		stray |= strtoul(word + 1, NULL, 10) != node;
	}
	if (!streq(policy, wanted))
		return error_set(err, STATUS_ERROR,
				 "the guest's RAM has the policy %s, not %s as we bound it", policy,
				 wanted);
	return stray ? error_set(err, STATUS_ERROR,
				 "the guest has pages outside node %u, to which we bound it",
				 node) :
		       0;
}

int placement_read_back(pid_t qemu, uint64_t ram, const struct node *node, json_t *placement,
			struct error *err)
{
	auto_free char *path = xasprintf("/proc/%d/numa_maps", qemu);
	auto_free char *maps = file_read(AT_FDCWD, path);

	json_set_count(placement, "node", node->id);
	if (!maps)
		return error_sys(err, "cannot read %s", path);
	return check_threads(qemu, node, placement, err) ?:
		       placement_check_memory(maps, ram, node->id, placement, err);
}
