/* SPDX-License-Identifier: MIT */
/* The kinds of host memory that can stand behind a guest's. */
#ifndef SCENARIO_BACKING_H
#define SCENARIO_BACKING_H

enum backing {
	BACKING_ANON,
	BACKING_MEMFD,
	BACKING_FILE,
	BACKING_HUGETLB,
};

/* As guest.backing names them. They end with NULL. */
extern const char *const backing_names[];
enum backing backing_by_name(const char *name);

#endif
