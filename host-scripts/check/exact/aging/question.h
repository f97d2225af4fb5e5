/* SPDX-License-Identifier: MIT */
/*
 * The oracle for the accessed bit. A method makes pages old, the guest touches some, and the method
 * is asked. Exactly the touched pages must then be young, whatever other users of the bit did.
 */
#ifndef CHECK_EXACT_AGING_QUESTION_H
#define CHECK_EXACT_AGING_QUESTION_H

#include "check/exact/aging/method.h"

/* Sets lru_gen/enabled as @method needs it. Fails with STATUS_SKIP if this host lacks that. */
int question_prepare(struct exact *exact, const struct aging_method *method, struct error *err);
/* It passes over pages for which no healthy kernel is bound to an answer. */
int question_open(struct model *model, const struct aging_method *method, const bool *named,
		  struct error *err);
int question_ask(struct model *model, const struct aging_method *method, const bool *named,
		 struct error *err);
/* Gives up all that are open. */
void questions_drop(struct model *model);

#endif
