/* SPDX-License-Identifier: MIT */
/* A cgroup's generations on one node, as MGLRU shows them in debugfs. */
#ifndef HOST_AGING_GENERATIONS_H
#define HOST_AGING_GENERATIONS_H

#include "common/util.h"

#define GENERATIONS_FILE "lru_gen"
#define MAX_GENERATIONS 4

struct generations {
	uint64_t memcg, max_seq;
	uint64_t anon_pages[MAX_GENERATIONS]; /* the youngest first */
};

/* Returns the file's text, or NULL. */
char *generations_read(void);
/* @cgroup is its path, of which only the last part counts. Returns whether it is listed. */
bool generations_parse(const char *text, const char *cgroup, unsigned int node,
		       struct generations *generations);
/* Both in one. */
bool generations_of(const char *cgroup, unsigned int node, struct generations *generations);

#endif
