/* SPDX-License-Identifier: MIT */
/* One form of a step. */
#ifndef CHECK_EXACT_STEP_FORM_H
#define CHECK_EXACT_STEP_FORM_H

#include <stdbool.h>

struct form {
	const char *word;  /* that follows the step's name; "" for the plain form */
	const char *words; /* what happens, for people */
	int code;	   /* for the step's own use */
	bool gentle;	   /* it disturbs neither KVM's entries nor the accessed bits */
	bool by_hand;	   /* it is too slow to be drawn at random */
	bool may_be_busy;  /* the page of a busy vCPU never goes missing in between */
};

#endif
