/* SPDX-License-Identifier: MIT */
/* What is added to a finished result, to lead from a failure to its cause. */
#ifndef LAUNCH_EXPLAIN_H
#define LAUNCH_EXPLAIN_H

#include "launch/spec.h"
#include "result/record.h"

/* Adds files and lines to the host's traces, from its kernel's build @tree. That may be NULL. */
void explain_traces(struct record *record, const char *tree);

/* Returns the shortest command that repeats the failure of @result, which @spec gave. */
char *explain_how_to_repeat(const struct run_spec *spec, const struct result *result,
			    const char *folder);

#endif
