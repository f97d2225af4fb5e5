// SPDX-License-Identifier: MIT
/* Collects what a result says of the host, from /proc and /sys. */
#include "kernelfs/host-description.h"

#include <elf.h>
#include <glob.h>
#include <inttypes.h>
#include <numa.h>
#include <sys/sysmacros.h>

#include "common/file.h"
#include "common/system.h"
#include "common/units.h"
#include "kernelfs/kernelfs.h"
#include "kernelfs/mm-settings.h"
#include "kernelfs/pagemap.h"
#include "support/file-hash.h"

#define CPU_FOLDER "/sys/devices/system/cpu/"
#define NODE_FOLDER "/sys/devices/system/node/node%u/"

char *notes_build_id(const char *notes, size_t size)
{
	Elf64_Nhdr note;

	for (size_t at = 0; at + sizeof(note) <= size;) {
		struct text hex = {};
		size_t name = at + sizeof(note), content;

		memcpy(&note, notes + at, sizeof(note));
		content = name + ROUND_UP((size_t)note.n_namesz, 4);
		at = content + ROUND_UP((size_t)note.n_descsz, 4);
		if (at > size || note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof("GNU") ||
		    memcmp(notes + name, "GNU", sizeof("GNU")) != 0)
			continue;
		for (size_t i = 0; i < note.n_descsz; i++)
			text_addf(&hex, "%02x", (unsigned char)notes[content + i]);
		return text_steal(&hex);
	}
	return NULL;
}

char *host_config_path(const char *release)
{
	return access("/proc/config.gz", R_OK) ? xasprintf("/boot/config-%s", release) :
						 xstrdup("/proc/config.gz");
}

static void describe_kernel(json_t *host)
{
	auto_free char *path = host_config_path(json_get_text(host, "kernel"));
	auto_free char *hash = access(path, R_OK) ? NULL : file_sha256(path);
	auto_text struct text notes = {};
	auto_free char *id = NULL;

	file_load(AT_FDCWD, "/sys/kernel/notes", MIB, &notes);
	id = notes_build_id(text_str(&notes), notes.length);
	json_set_text(host, "build_id", id);
	json_set_file(host, "tainted", "/proc/sys/kernel/tainted");
	json_set_text(json_child(host, "kernel_image"), "config_sha256", hash);
}

void host_add_files(json_t *files, const char *folder, const char *pattern)
{
	auto_free char *whole = xasprintf("%s%s", folder, pattern);
	glob_t found;

	if (glob(whole, GLOB_BRACE, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		json_set_file(files, found.gl_pathv[i] + strlen(folder), found.gl_pathv[i]);
	globfree(&found);
}

/* Topology files name the CPUs that share something, so each distinct text is one such thing. */
static void count_distinct(json_t *cpu, const char *key, const char *pattern)
{
	auto_json json_t *files = json_object(), *distinct = json_object();
	const char *path;
	json_t *text;

	host_add_files(files, CPU_FOLDER, pattern);
	json_object_foreach(files, path, text)
		json_object_set(distinct, json_string_value(text), text);
	if (json_object_size(distinct))
		json_set_count(cpu, key, json_object_size(distinct));
}

static json_t *describe_cpu(const struct arch *arch)
{
	auto_free char *info = file_read(AT_FDCWD, "/proc/cpuinfo");
	auto_free char *model = arch->cpu_model(info ?: "");
	auto_free char *flags = arch->cpu_flags ? keyed_string(info ?: "", arch->cpu_flags) : NULL;
	auto_free char *mmu = keyed_string(info ?: "", "MMU");
	json_t *cpu = json_object();

	json_set_text(cpu, "model", model);
	json_set_file(cpu, "online", CPU_FOLDER "online");
	count_distinct(cpu, "sockets", "cpu[0-9]*/topology/physical_package_id");
	count_distinct(cpu, "cores", "cpu[0-9]*/topology/thread_siblings_list");
	json_set_file(cpu, "governor", CPU_FOLDER "cpu0/cpufreq/scaling_governor");
	json_set_file(cpu, "max_khz", CPU_FOLDER "cpu0/cpufreq/cpuinfo_max_freq");
	json_set_text(cpu, "flags", flags);
	json_set_text(cpu, "mmu", mmu);
	host_add_files(json_child(cpu, "caches"), CPU_FOLDER "cpu0/cache/", "index*/size");
	host_add_files(json_child(cpu, "vulnerabilities"), CPU_FOLDER "vulnerabilities/", "*");
	return cpu;
}

static json_t *describe_nodes(const struct facts *facts)
{
	json_t *nodes = json_array();

	for (size_t i = 0; facts->numa && i < facts->node_count; i++) {
		unsigned int id = facts->nodes[i].id;
		auto_free char *cpus = xasprintf(NODE_FOLDER "cpulist", id);
		auto_free char *distances = xasprintf(NODE_FOLDER "distance", id);
		long long unused = 0, memory = numa_node_size64((int)id, &unused);
		json_t *node = json_object();

		json_set_count(node, "id", id);
		json_set_file(node, "cpus", cpus);
		if (memory >= 0) {
			json_set_count(node, "memory_bytes", memory);
			json_set_count(node, "free_bytes", unused);
		}
		json_set_file(node, "distances", distances);
		json_array_append_new(nodes, node);
	}
	return nodes;
}

/* A partition has none of these itself, so look in each folder above it too. */
static void describe_device(json_t *swap, const struct swap_area *area)
{
	static const char *const files[] = { "model", "numa_node", "queue/rotational" };
	auto_free char *link = NULL, *folder = NULL;
	struct stat status;
	dev_t device;

	if (stat(area->path, &status))
		return;
	device = area->partition ? status.st_rdev : status.st_dev;
	link = xasprintf("/sys/dev/block/%u:%u", major(device), minor(device));
	folder = realpath(link, NULL);
	if (folder)
		json_set_text(swap, "device", basename(folder));
	for (; folder && *folder; *strrchr(folder, '/') = '\0') {
		for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
			auto_free char *path = xasprintf("%s/%s", folder, files[i]);

			if (!json_object_get(swap, basename(path)))
				json_set_file(swap, basename(path), path);
		}
	}
}

static void describe_setting(json_t *object, const char *key, const char *path)
{
	auto_free char *value = setting_read(path);

	json_set_text(object, key, value);
}

static json_t *describe_swaps(void)
{
	auto_free struct facts *now = xcalloc(1, sizeof(*now));
	json_t *swaps = json_array();

	facts_read_swaps(now);
	for (size_t i = 0; i < now->swap_count; i++) {
		const struct swap_area *area = &now->swaps[i];
		auto_free char *zram =
			xasprintf("/sys/block/%s/comp_algorithm", basename(area->path));
		json_t *swap = json_pack("{s:o, s:s, s:i}", "path", json_text(area->path), "type",
					 area->partition ? "partition" : "file", "priority",
					 area->priority);

		json_set_count(swap, "size_bytes", area->size);
		json_set_count(swap, "used_bytes", area->used);
		describe_device(swap, area);
		if (area->partition)
			describe_setting(swap, "compressor", zram);
		json_array_append_new(swaps, swap);
	}
	return swaps;
}

/* The mode in @file of each size, the smallest first. A kernel without mTHP has none. */
static json_t *describe_sizes(const char *file)
{
	json_t *sizes = json_object();

	for (uint64_t size = getpagesize(); size <= huge_page_size(); size *= 2) {
		auto_free char *name = xasprintf("%" PRIu64 "kB", size / KIB);
		auto_free char *path = thp_size_path(size, file);

		describe_setting(sizes, name, path);
	}
	return sizes;
}

static void describe_thp(json_t *host)
{
	describe_setting(host, "thp", THP_ENABLED);
	describe_setting(host, "thp_defrag", THP_DEFRAG);
	describe_setting(host, "thp_shmem", THP_FOLDER "shmem_enabled");
	if (json_object_get(host, "thp"))
		json_set_count(host, "thp_bytes", huge_page_size());
	json_object_set_new(host, "mthp", describe_sizes("enabled"));
	json_object_set_new(host, "mthp_shmem", describe_sizes("shmem_enabled"));
}

static void describe_zswap(json_t *host)
{
	json_t *parameters = json_child(host, "zswap_parameters");

	host_add_files(parameters, ZSWAP_FOLDER, "*");
	json_object_set_new(host, "zswap",
			    json_boolean(streq(json_get_text(parameters, "enabled"), "Y")));
}

json_t *host_describe(const struct facts *facts)
{
	static const char *const machines[] = {
		[RUNS_ON_METAL] = "metal", [RUNS_ON_VM] = "vm", [RUNS_ON_EMULATOR] = "emulator"
	};
	auto_free char *cgroups = kernelfs_path("cgroup2");
	bool memcg = cgroups && lists_memory_controller(cgroups, "cgroup.controllers");
	json_t *host = system_describe();

	json_set_text(host, "runs_on", machines[facts->runs_on]);
	if (facts->counted)
		json_set_text(host, "clock", "counted");
	describe_kernel(host);
	describe_setting(host, "lru_gen", LRU_GEN_ENABLED);
	describe_setting(host, "lru_gen_min_ttl_ms", LRU_GEN_MIN_TTL);
	describe_thp(host);
	describe_setting(host, "swappiness", "/proc/sys/vm/swappiness");
	describe_setting(host, "page_cluster", "/proc/sys/vm/page-cluster");
	describe_setting(host, "numa_balancing", "/proc/sys/kernel/numa_balancing");
	describe_setting(host, "ksm", "/sys/kernel/mm/ksm/run");
	json_object_set_new(host, "memory_controller", json_boolean(memcg));
	describe_zswap(host);
	json_object_set_new(host, "swaps", describe_swaps());
	json_object_set_new(host, "nodes", describe_nodes(facts));
	json_object_set_new(host, "cpu", describe_cpu(facts->arch));
	host_add_files(json_child(host, "kvm_parameters"), "/sys/module/", "kvm*/parameters/*");
	return host;
}
