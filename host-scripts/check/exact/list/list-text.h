/* SPDX-License-Identifier: MIT */
/*
 * A list of steps as text, which people edit and mail. docs/sequences.md describes it.
 *
 *	guest log=ring
 *	memslot a anon 16 guest=1G-12 host=0 logged
 *	write a:0-3,7            # the guest writes
 *	fork                     # the VMM forks a child
 */
#ifndef CHECK_EXACT_LIST_LIST_TEXT_H
#define CHECK_EXACT_LIST_LIST_TEXT_H

#include "check/exact/list/step-list.h"

char *step_list_format(const struct step_list *list);
/* Fails with STATUS_USAGE, and names the line. Free @list after a failure too. */
int step_list_parse(struct step_list *list, const char *text, struct error *err);
/* Takes a step's name, form and number from the front of @words, and moves *@words past them. */
int step_parse_head(struct step *step, char *const **words, struct error *err);
/* "read nested", from our own source. It has no pages yet. */
struct step step_named(const char *head);

#endif
