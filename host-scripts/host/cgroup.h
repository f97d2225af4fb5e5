/* SPDX-License-Identifier: MIT */
/* A guest's own cgroup (v2). */
#ifndef HOST_CGROUP_H
#define HOST_CGROUP_H

#include "host/journal.h"

/* All zeroes is none. */
struct cgroup {
	char *path;
	int dir;
};

/* Gives the memory controller to the children of @root. @journal is NULL if @root will go. */
int cgroup_hand_out_memory(struct journal *journal, const char *root, struct error *err);

int cgroup_create(struct cgroup *cgroup, struct journal *journal, const char *path,
		  struct error *err);
void cgroup_close(struct cgroup *cgroup);
/* Kills what is left in it first. */
int cgroup_remove(const char *path, const char *unused, struct error *err);

/* Moves the calling process in. */
int cgroup_join(const struct cgroup *cgroup, struct error *err);
bool cgroup_saw_oom_kill(const struct cgroup *cgroup);

/* All that it has in memory. */
int cgroup_resident(const struct cgroup *cgroup, uint64_t *bytes, struct error *err);
/* The same without the charges that its CPUs hold in stock. */
int cgroup_in_use(const struct cgroup *cgroup, uint64_t *bytes, struct error *err);

#endif
