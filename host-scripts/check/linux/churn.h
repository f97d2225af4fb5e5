/* SPDX-License-Identifier: MIT */
/* Rewrites and reads every value while the host ages and evicts as fast as it can. */
#ifndef CHECK_LINUX_CHURN_H
#define CHECK_LINUX_CHURN_H

#include "check/check.h"

struct churn_order {
	const char *name; /* under which the first read is recorded as a phase */
	double seconds;	  /* the least time; there is always one round */
	bool dirty_logging;
	bool huge_pages; /* THP is on, so each round takes a new guest */
};

/* It does nothing if the check has failed already. */
int churn(struct checker *checker, struct churn_order order, struct error *err);

#endif
