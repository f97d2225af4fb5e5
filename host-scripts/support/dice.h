/* SPDX-License-Identifier: MIT */
/* Random choices that a seed repeats. */
#ifndef SUPPORT_DICE_H
#define SUPPORT_DICE_H

#include "common/util.h"

struct dice {
	unsigned short state[3];
};

/* Each @stream of a seed has choices of its own. */
static inline struct dice dice_new(uint64_t seed, uint64_t stream)
{
	uint64_t mixed = (seed * 0x10001 + stream + 1) * 0x9e3779b97f4a7c15;

	return (struct dice){ { mixed >> 16, mixed >> 32, mixed >> 48 } };
}

/* From 0 to @sides - 1. */
static inline size_t dice_roll(struct dice *dice, size_t sides)
{
	return (size_t)(erand48(dice->state) * (double)sides);
}

#endif
