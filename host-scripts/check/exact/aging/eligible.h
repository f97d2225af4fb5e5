/* SPDX-License-Identifier: MIT */
/* The pages about which a healthy kernel is bound to answer exactly. */
#ifndef CHECK_EXACT_AGING_ELIGIBLE_H
#define CHECK_EXACT_AGING_ELIGIBLE_H

#include "check/exact/aging/method.h"

/* Takes the others out of @chosen. It has then looked. */
int eligible_keep(struct model *model, const struct aging_method *method, bool *chosen,
		  struct error *err);
/* Whether reclaim touches no page's accessed bit but that of the page that it is looking at. */
bool reclaim_is_tidy(const struct model *model);

#endif
