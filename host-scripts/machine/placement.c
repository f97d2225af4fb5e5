// SPDX-License-Identifier: MIT
/* Binds QEMU's threads and memory, and reads back from /proc where they are. */
#include "machine/placement.h"

#include <dirent.h>
#include <inttypes.h>

#include "common/file.h"
#include "plan/places.h"
#include "support/bind.h"

/* Which thread is which vCPU's is known only after the boot, so until then they share. */
int placement_bind(const struct place *place, bool numa, struct error *err)
{
	struct idset cpus = place->cpus;

	for_each_id(cpu, &place->vcpus)
		idset_add(&cpus, cpu);
	if (bind_cpus(0, &cpus))
		return error_sys(err, "cannot bind QEMU to its CPUs");
	return numa ? bind_memory(place->node->id, err) : 0;
}

struct visit {
	const struct qemu_facts *qemu;
	const struct place *place;
	json_t *placement;
	struct error *err;
	size_t checked;
	pid_t thread;
	bool own_cpu;
	struct idset cpus; /* that the thread is to have */
};

static void choose_cpus(struct visit *visit)
{
	size_t vcpu = 0;

	visit->cpus = visit->place->cpus;
	visit->own_cpu = false;
	for_each_id(cpu, &visit->place->vcpus) {
		if (visit->qemu->vcpu_threads[vcpu++] != visit->thread)
			continue;
		visit->cpus = (struct idset){};
		visit->own_cpu = true;
		idset_add(&visit->cpus, cpu);
	}
}

static int visit_threads(struct visit *visit, int (*action)(struct visit *visit))
{
	auto_free char *path = xasprintf("/proc/%d/task", visit->qemu->pid);
	DIR *threads = opendir(path);
	int result = 0;

	if (!threads)
		return error_sys(visit->err, "cannot list QEMU's threads");
	for (struct dirent *entry; !result && (entry = readdir(threads));) {
		visit->thread = (pid_t)strtol(entry->d_name, NULL, 10);
		if (!visit->thread)
			continue;
		choose_cpus(visit);
		result = action(visit);
	}
	closedir(threads);
	return result;
}

static int pin_thread(struct visit *visit)
{
	if (bind_cpus(visit->thread, &visit->cpus) && errno != ESRCH)
		return error_sys(visit->err, "cannot pin QEMU's thread %d", visit->thread);
	return 0;
}

int placement_pin(const struct qemu_facts *qemu, const struct place *place, struct error *err)
{
	struct visit visit = { qemu, place, .err = err };

	return place_is_pinned(place) ? visit_threads(&visit, pin_thread) : 0;
}

static int check_thread(struct visit *visit)
{
	json_t *placement = visit->placement;
	auto_free char *found = NULL, *wanted = idset_format(&visit->cpus);
	struct idset cpus;

	if (!bound_cpus(visit->thread, &cpus))
		return 0;
	found = idset_format(&cpus);
	json_set_count(placement, "threads", ++visit->checked);
	if (visit->own_cpu)
		json_array_append_new(json_object_get(placement, "vcpu_cpus"),
				      json_integer(idset_next(&cpus, 0)));
	else
		json_set_text(placement, "cpus", found);
	if (idset_equal(&cpus, &visit->cpus))
		return 0;
	return error_set(visit->err, STATUS_ERROR,
			 "QEMU's thread %d may run on CPUs %s, not on %s as we bound it",
			 visit->thread, found, wanted);
}

int placement_check_threads(const struct qemu_facts *qemu, const struct place *place,
			    json_t *placement, struct error *err)
{
	struct visit visit = { qemu, place, placement, err };

	if (place_is_pinned(place))
		json_object_set_new(placement, "vcpu_cpus", json_array());
	return visit_threads(&visit, check_thread);
}

/*	7f3c5be00000 bind:0 anon=36000 dirty=36000 N0=36000 kernelpagesize_kB=4 */
int numa_maps_check(const char *numa_maps, uint64_t ram, unsigned int node, json_t *placement,
		    struct error *err)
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

int placement_check_memory(const struct qemu_facts *qemu, const struct place *place,
			   json_t *placement, struct error *err)
{
	auto_free char *path = xasprintf("/proc/%d/numa_maps", qemu->pid);
	auto_free char *maps = file_read(AT_FDCWD, path);

	json_set_count(placement, "node", place->node->id);
	if (!maps)
		return error_sys(err, "cannot read %s", path);
	return numa_maps_check(maps, qemu->ram, place->node->id, placement, err);
}
