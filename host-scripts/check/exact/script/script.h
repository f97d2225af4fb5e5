/* SPDX-License-Identifier: MIT */
/*
 * A script is a list of steps that is written by hand. It names its pages by these words:
 *
 *	all	those that the guest touches
 *	every	those, and the rest of their THPs and memslots
 *	range	a random half of every page, in runs
 *	some	all pages within that range
 *	rest	all pages outside it
 *	half	all pages of every other memslot
 *	one	a single page
 */
#ifndef CHECK_EXACT_SCRIPT_SCRIPT_H
#define CHECK_EXACT_SCRIPT_SCRIPT_H

#include "check/exact/aging/method.h"
#include "check/exact/list/step-list.h"

struct script {
	struct exact *exact;
	struct step_list list;
	size_t pages;
	bool *all, *range;
	size_t one;
	bool flipped;
	const struct aging_method *method; /* the word METHOD stands for it */
};

#define script_array(script, type) ((type *)xcalloc((script)->pages, sizeof(type)))
#define for_each_used(page, script)                                \
	for (size_t(page) = 0; (page) < (script)->pages; (page)++) \
		if ((script)->all[page])

/* Once list.guest is complete. At first, the guest touches every page. */
void script_begin(struct script *script);
void script_free(struct script *script);
#define auto_script __attribute__((cleanup(script_free)))

/* Draws script->range for those pages, in runs of up to @longest. */
void script_draw_range(struct script *script, size_t first, size_t count, size_t longest);
/* Turns range, some, rest and half into their complements. */
void script_flip(struct script *script);

/* "write all; fork busy; write some". With "busy", a vCPU keeps writing the page "one". */
void script_add(struct script *script, const char *steps);
/* "read nested". It adds nothing if there is no page. */
void script_add_on(struct script *script, const bool *pages, const char *format, ...) PRINTF(3, 4);

#endif
