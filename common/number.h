/* SPDX-License-Identifier: MIT */
/* A number that may not be known, so that what could not be measured never passes for 0. */
#ifndef COMMON_NUMBER_H
#define COMMON_NUMBER_H

#include "common/util.h"

/* All zeroes is an unknown one. Counts are exact up to 2^53. */
struct number {
	double value;
	bool known;
	bool whole; /* it is a count, and is written without decimals */
};

static inline struct number number_count(uint64_t count)
{
	return (struct number){ (double)count, true, true };
}

static inline struct number number_real(double real)
{
	return (struct number){ real, true, false };
}

/* The sum is known only if both parts are. */
static inline void number_add(struct number *sum, struct number part)
{
	*sum = (struct number){ sum->value + part.value, sum->known && part.known,
				sum->whole && part.whole };
}

#endif
