/* SPDX-License-Identifier: MIT */
/* The lines "guest" and "memslot" of a list of steps. @words follow those, and end with NULL. */
#ifndef CHECK_EXACT_LIST_GUEST_PARSE_H
#define CHECK_EXACT_LIST_GUEST_PARSE_H

#include "check/exact/list/step-list.h"

int guest_parse_options(struct guest_plan *guest, char *const *words, struct error *err);
/* @names has the letter of each memslot so far, and gains that of this one. */
int guest_parse_slot(struct guest_plan *guest, char *names, char *const *words, struct error *err);

#endif
