/* SPDX-License-Identifier: MIT */
/* Lists of steps, drawn at random. */
#ifndef CHECK_EXACT_LIST_DRAW_H
#define CHECK_EXACT_LIST_DRAW_H

#include "check/exact/list/step-list.h"

/* What this host can give a guest. */
struct means {
	bool backings[BACKINGS];
	bool logs[LOG_RING + 1];
	bool nests, thps;
};

/* The same dice and means give the same list. */
void step_list_draw(struct step_list *list, const struct means *means, struct dice *dice);

#endif
