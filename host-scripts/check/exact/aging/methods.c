// SPDX-License-Identifier: MIT
/* The table of aging methods. */
#include "check/exact/aging/method.h"

/* Add a row for a new one. */
const struct aging_method *const aging_methods[] = {
	&walk_method,	      &unforced_method,	  &damon_method, &damon_physical_method,
	&damon_filter_method, &page_idle_method,  &rmap_method,	 &look_around_method,
	&classic_method,      &khugepaged_method, NULL,
};
