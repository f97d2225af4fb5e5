/* SPDX-License-Identifier: MIT */
/* What goes between the process of an exact check and the launcher. */
#ifndef CHECK_EXACT_EXACT_REPORTS_H
#define CHECK_EXACT_EXACT_REPORTS_H

#include <stdatomic.h>

#include "common/error.h"
#include "common/units.h"

#define MAX_LIST_SIZE MIB

struct report {
	enum {
		REPORT_PULSE,
		REPORT_STEP,
		REPORT_NOTE,
		REPORT_FIGURE,
		REPORT_FINDING,
		REPORT_END,
		/* The check waits for the answer to each of these. */
		REQUEST_JOURNAL,
		REQUEST_STORE,
		REQUEST_SPLATS,
	} kind;
	uint64_t value, least;
	char unit[16], sentence[160]; /* of a figure */
	struct error error;	      /* or just its text */
};

/* The launcher and the check share it. */
struct exact_mailbox {
	atomic_uint answers;
	uint64_t splats;
	char steps[MAX_LIST_SIZE];
};

#endif
