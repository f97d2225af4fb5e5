/* SPDX-License-Identifier: MIT */
/* The THPs of LAYOUT_HUGE. */
#ifndef CHECK_EXACT_THPS_H
#define CHECK_EXACT_THPS_H

#include "check/exact/guest.h"

/* Of each THP, marks as used only the first page, the last, and a few others. */
void thps_choose_pages(struct exact *exact);
/* Makes all the THPs anew. The guest has then written each page that is used. */
int thps_build(struct exact *exact, struct error *err);

/* As guest_start(), and the guest has written every used page. LAYOUT_HUGE may give STATUS_SKIP. */
int guest_start_written(struct exact *exact, enum layout layout, struct vm vm, struct error *err);

#endif
