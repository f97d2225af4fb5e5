/* SPDX-License-Identifier: MIT */
/* The parts of a check that are rows of a table, and those that go through the aging methods. */
#ifndef CHECK_EXACT_SCRIPT_PARTS_H
#define CHECK_EXACT_SCRIPT_PARTS_H

#include "check/exact/script/layout.h"

struct part {
	const char *name;
	/* They are done twice, the second time with the complement of the random pages. */
	const char *steps;
	enum tally tally;      /* what it reports, and must have some of */
	unsigned int backings; /* 0 for all that there are */
	enum layout layout;
	enum log_kind log;
	bool aliases;
	bool slow;			   /* the tier exact leaves it to the others */
	const struct aging_method *method; /* for METHOD; if NULL, the quickest that the host has */
};

/* They end with one that has no name. */
void parts_run(struct exact *exact, const struct part *parts);
void part_run(struct exact *exact, const struct part *part);

/* Begins the script and adds its steps, for script->method. Fails with STATUS_SKIP. */
typedef int script_writer(struct script *script, struct error *err);

/* A part for each method that @wanted takes. Fails with STATUS_SKIP if the host has none. */
int methods_run(struct exact *exact, bool (*wanted)(const struct aging_method *method),
		script_writer *write, struct error *err);

#endif
