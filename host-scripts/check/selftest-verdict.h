/* SPDX-License-Identifier: MIT */
/* The verdict on one KVM selftest, from how it ended and what it printed. */
#ifndef CHECK_SELFTEST_VERDICT_H
#define CHECK_SELFTEST_VERDICT_H

#include "result/result.h"

struct selftest_end {
	const char *output;
	int status;	       /* wait()'s */
	bool tlb_may_be_stale; /* the host's TLB can hide an access from aging */
};

/* Adds to @findings, and to @notes a line for each part that the test left out. */
void selftest_judge(const struct selftest_end *end, struct verdict *findings, struct strv *notes);

#endif
