/* SPDX-License-Identifier: MIT */
/*
 * Several runs that differ in one thing or a few: the cells of a matrix, a scenario's variants, or
 * the runs of kvmpress ab. Each is a process of its own, with a subfolder.
 */
#ifndef CAMPAIGN_BATCH_H
#define CAMPAIGN_BATCH_H

#include "common/text.h"
#include "launch/spec.h"
#include "result/result.h"

struct batch_run {
	char *name;
	struct run_spec spec;
};

struct batch {
	char *root;	  /* the folder that holds theirs */
	const char *noun; /* "cell" or "variant", for messages; NULL leaves the name out of them */
	bool unnamed;	  /* the root is from the time, and another command may yet take it */
	char *scenario_text; /* as it was read for the first run, and for all; or NULL */
	LIST_OF(struct batch_run) runs;
	struct strv warnings;
};

/* The root is @base's output, or else a name from the time. */
void batch_init(struct batch *batch, const struct run_spec *base, const char *noun);
void batch_free(struct batch *batch);

/* Fails with STATUS_USAGE. A root from the time may get another name, and the runs with it. */
int batch_create_root(struct batch *batch, struct error *err);

/* Adds a copy of @base that writes to @subfolder, and returns it to be changed. */
struct run_spec *batch_add(struct batch *batch, const struct run_spec *base, const char *name,
			   const char *subfolder);
/* Adds "NUMBER-NAME", with only what is safe in a path. */
void batch_name_folder(struct text *path, size_t index, const char *name);

/*
 * Plans the first @count runs, so that a mistake in the last does not show only after hours, and
 * warns of any two with the same plan. With @tolerant, only bad input fails it. Unless @plans is
 * NULL, it gets their texts.
 */
int batch_plan(struct batch *batch, size_t count, bool tolerant, struct text *plans,
	       struct error *err);

/*
 * Carries out @spec in a child, passes signals on to it, and returns its exit code. @result always
 * gets a verdict. If the run did not even start, the child has printed why, and it has no more.
 */
enum status batch_run_child(const struct run_spec *spec, struct result *result);

#endif
