/* SPDX-License-Identifier: MIT */
/* A guest's own cgroup (v2). */
#ifndef HOST_CGROUP_H
#define HOST_CGROUP_H

#include "host/journal.h"

struct cgroup {
	char *path;
	int dir;
};

int cgroup_create(struct cgroup *cgroup, struct journal *journal, const char *name,
		  struct error *err);
void cgroup_close(struct cgroup *cgroup);
/* Kills what is left in it first. */
int cgroup_remove(const char *path, const char *unused, struct error *err);

/* Moves the calling process in. */
int cgroup_join(const struct cgroup *cgroup, struct error *err);
uint64_t cgroup_oom_kills(const struct cgroup *cgroup);

/*
 * The write that lowers a limit does the reclaim, which may take minutes, so a child makes it.
 * Returns the child, which exits with 0 or an errno; or -1.
 */
pid_t cgroup_start_limiting(const struct cgroup *cgroup, const char *knob, uint64_t limit,
			    struct error *err);

/* Whether a list such as that of cgroup.controllers has "memory". */
bool lists_memory_controller(const char *root, const char *file);

#endif
