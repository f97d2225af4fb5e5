/* SPDX-License-Identifier: MIT */
/*
 * A step is something that the guest, the VMM or the host does to some pages. It is plain data,
 * with no hidden choice. It passes over the pages that it does not fit, so any steps in any order
 * make a list that can be run, and a list stays one when steps are taken out.
 */
#ifndef CHECK_EXACT_STEP_STEP_H
#define CHECK_EXACT_STEP_STEP_H

#include "check/exact/model/model.h"
#include "check/exact/step/form.h"

struct step {
	const struct step_kind *kind;
	const struct form *form;
	uint64_t number;
	ssize_t busy; /* the page that a vCPU keeps writing meanwhile, or -1 */
	bool *pages;  /* NULL if its kind takes none */
};

enum step_number {
	NO_NUMBER,
	A_SIZE,	 /* in bytes, a power of two */
	A_COUNT, /* of pages; it is written with a plus sign */
};

/* A row of the table in steps-table.c. Each has a file, which says what it can show. */
struct step_kind {
	const char *name;
	/* They end with one that has no word. If it is NULL, they are the aging methods. */
	const struct form *forms;
	const char *method_words; /* then, what follows a method's name */
	enum step_number number;
	unsigned int weight; /* in a random draw */
	bool no_pages;
	bool by_page;  /* it takes single pages even of hugetlb */
	bool moves;    /* pages may get new frames, which are counted */
	bool discards; /* a busy vCPU's writes may be lost */
	uint64_t room; /* how far up it moves a memslot */

	/* Any of these may be NULL. This one fails with STATUS_SKIP if the host lacks something. */
	int (*check)(struct model *model, const struct step *step, struct error *err);
	/* Whether it can be done to that page now, by the model alone. */
	bool (*fits)(const struct model *model, const struct step *step, size_t page);
	/* It takes the pages only in whole, aligned blocks of so many. */
	size_t (*block)(const struct model *model, const struct step *step);
	/* Does it to one span, and leaves the model alone. So the races call it from any thread. */
	int (*act)(const struct model *model, const struct step *step, struct span span,
		   struct error *err);
	/* What the model then says of each page. */
	void (*expect)(struct model *model, const struct step *step, size_t page);
	/* All of the step, if that is more than step_apply(). */
	int (*run)(struct model *model, const struct step *step, bool *chosen, struct error *err);
};

#define FORMS(...) ((const struct form[]){ __VA_ARGS__, {} })

/* NULL past the last. */
const struct form *step_form(const struct step_kind *kind, size_t index);
/* "the host forks a child" */
char *step_words(const struct step *step);

/*
 * Fails with STATUS_FAIL if the kernel is wrong. After STATUS_SKIP, for which the host lacks
 * something or no page fits, and after STATUS_INVALID, the model is still right.
 */
int step_run(struct model *model, const struct step *step, struct error *err);
/* act() for each span, and expect() for its pages. */
int step_apply(struct model *model, const struct step *step, const bool *chosen, struct error *err);

/* For act(). @name is that of the advice. */
int step_advise(const struct model *model, struct span span, int advice, const char *name,
		struct error *err);
#define STEP_ADVISE(model, span, advice, err) step_advise(model, span, advice, #advice, err)
/* For check(). madvise() refuses an empty range only if it does not know the advice. */
int step_check_advice(int advice, const char *needs, struct error *err);

#endif
