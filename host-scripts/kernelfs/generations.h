/* SPDX-License-Identifier: MIT */
/* A cgroup's generations on one node, as MGLRU shows them in debugfs. */
#ifndef KERNELFS_GENERATIONS_H
#define KERNELFS_GENERATIONS_H

#include "kernelfs/target.h"

#define GENERATIONS_FILE "lru_gen"
#define MAX_GENERATIONS 4

struct generations {
	uint64_t memcg, max_seq;
	uint64_t anon_pages[MAX_GENERATIONS]; /* the youngest first */
};

/* @cgroup is its path, of which only the last part counts. Returns whether it is listed. */
bool generations_parse(const char *text, const char *cgroup, unsigned int node,
		       struct generations *generations);
/* The same for the file as it is now. @debugfs is from kernelfs_open(). */
bool generations_of(int debugfs, const struct target *guest, struct generations *generations);

#endif
