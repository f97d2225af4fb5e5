/* SPDX-License-Identifier: MIT */
/* Who uses a macro, or a function in a header. Such a line runs as part of other files. */
#ifndef COVERAGE_USERS_H
#define COVERAGE_USERS_H

#include "coverage/sources.h"

struct use {
	struct source_file *file;
	size_t line;
	bool is_behind_test; /* the line may run without it */
};

struct users {
	LIST_OF(struct use) uses; /* of a macro, in functions; directly or through other macros */
	bool cut_short;		  /* there are more */
	bool outside_functions;	  /* it is used there too */
};

/*
 * Searches for the uses of @definition in @file. It sets the flag in @needed of each output that
 * may have code for it. All of @sources must be loaded.
 */
void users_find(struct users *users, struct sources *sources, struct source_file *file,
		const struct definition *definition, bool *needed);

#endif
