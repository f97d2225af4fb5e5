// SPDX-License-Identifier: MIT
/* Creates, reads and removes cgroups. */
#include "host/cgroup.h"

#include "common/clock.h"
#include "common/file.h"
#include "kernelfs/kernelfs.h"
#include "kernelfs/memcg-flush.h"

#define REMOVE_PATIENCE_SECONDS 60

int cgroup_hand_out_memory(struct journal *journal, const char *root, struct error *err)
{
	auto_free char *path = xasprintf("%s/cgroup.subtree_control", root);

	/* A run that cannot do without it has been skipped already. */
	if (lists_memory_controller(root, "cgroup.subtree_control") ||
	    !lists_memory_controller(root, "cgroup.controllers"))
		return 0;
	if (journal && journal_add(journal, CHANGE_SETTING, path, "-memory", err))
		return -1;
	if (!file_write(AT_FDCWD, path, "+memory", err))
		return 0;
	err->status = STATUS_SKIP;
	return error_fix(err, "in a container, run kvmpress on its host instead, or use --lab");
}

int cgroup_create(struct cgroup *cgroup, struct journal *journal, const char *path,
		  struct error *err)
{
	*cgroup = (struct cgroup){ xstrdup(path), -1 };
	if (!access(cgroup->path, F_OK))
		return error_set(err, STATUS_ERROR, "%s exists already", cgroup->path);
	if (journal_add(journal, CHANGE_CGROUP, cgroup->path, NULL, err))
		return -1;
	if (!mkdir(cgroup->path, 0755))
		cgroup->dir = open(cgroup->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return cgroup->dir < 0 ? error_sys(err, "cannot create the cgroup %s", cgroup->path) : 0;
}

void cgroup_close(struct cgroup *cgroup)
{
	if (cgroup->path)
		close_fd(&cgroup->dir);
	replace_string(&cgroup->path, NULL);
}

int cgroup_remove(const char *path, const char *unused, struct error *err)
{
	auto_free char *kill_file = xasprintf("%s/cgroup.kill", path);
	uint64_t start = clock_ns();

	while (rmdir(path) && errno != ENOENT) {
		if (errno != EBUSY || seconds_since(start) > REMOVE_PATIENCE_SECONDS)
			return error_sys(err, "cannot remove the cgroup %s", path);
		/* Missing before Linux 5.14, but QEMU dies with its launcher anyway. */
		file_write(AT_FDCWD, kill_file, "1", err);
		sleep_ms(20);
	}
	return 0;
}

int cgroup_join(const struct cgroup *cgroup, struct error *err)
{
	if (file_write(cgroup->dir, "cgroup.procs", "0", err))
		return error_wrap(err, "%s", cgroup->path);
	return 0;
}

bool cgroup_saw_oom_kill(const struct cgroup *cgroup)
{
	auto_free char *events = file_read(cgroup->dir, "memory.events");
	uint64_t kills;

	return keyed_number(events ?: "", "oom_kill", &kills) && kills;
}

int cgroup_resident(const struct cgroup *cgroup, uint64_t *bytes, struct error *err)
{
	if (!file_read_number(cgroup->dir, "memory.current", bytes))
		return error_sys(err, "cannot read %s/memory.current", cgroup->path);
	return 0;
}

int cgroup_in_use(const struct cgroup *cgroup, uint64_t *bytes, struct error *err)
{
	auto_free char *stat = NULL;
	uint64_t part;

	memcg_flush();
	stat = file_read(cgroup->dir, "memory.stat");
	if (!stat)
		return error_sys(err, "cannot read %s/memory.stat", cgroup->path);
	*bytes = 0;
	for_each_entry(kind, STRINGS("anon", "file", "kernel"))
		*bytes += keyed_number(stat, kind, &part) ? part : 0;
	return 0;
}
