/* SPDX-License-Identifier: MIT */
/* A guest and the steps that it goes through, which is all that a check or a replay is. */
#ifndef CHECK_EXACT_LIST_STEP_LIST_H
#define CHECK_EXACT_LIST_STEP_LIST_H

#include "check/exact/model/guest.h"
#include "check/exact/step/step.h"

#define MAX_STEPS 2000
#define MAX_LIST_PAGES 32768
/* A memslot begins so many pages below a multiple of 1G, or ends so many above it, at most. */
#define MOST_BELOW 4096
#define MOST_ABOVE 8192

/* All zeroes is an empty one. Its guest must be complete before a step is added. */
struct step_list {
	struct guest_plan guest;
	LIST_OF(struct step) steps;
};

/* A new array of zeroes, with an item for each page. */
#define list_array(list, type) ((type *)xcalloc(guest_plan_pages(&(list)->guest), sizeof(type)))

/* It copies the step's pages. */
void step_list_add(struct step_list *list, struct step step);
/* Keeps only the first @count. */
void step_list_cut(struct step_list *list, size_t count);
void step_list_free(struct step_list *list);
#define auto_steps __attribute__((cleanup(step_list_free)))

enum list_rigour {
	LIST_STRICT,   /* every step must have its full effect */
	LIST_REPLAY,   /* a step may fit no page, but the host must be able to do it */
	LIST_TOLERANT, /* it passes over any step that cannot be done */
};

/* The forms of step, as "read nested", that have been done, and that the host could not do. */
struct step_record {
	struct strv done, lacking;
};

/* It starts as all zeroes, but for the record. */
struct list_outcome {
	struct step_record *record; /* may be NULL */
	size_t reached;		    /* the steps that were begun */
	size_t done;		    /* those that had an effect */
	uint64_t tally[TALLIES];
	struct wrong_ages ages;
};

/* Runs it on a new guest. An error from a step says which that was, and what came before. */
int step_list_run(struct exact *exact, const struct step_list *list, enum list_rigour rigour,
		  struct list_outcome *outcome, struct error *err);

#endif
