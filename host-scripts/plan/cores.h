/* SPDX-License-Identifier: MIT */
/* Choosing CPUs with regard to the cores whose threads they are. */
#ifndef PLAN_CORES_H
#define PLAN_CORES_H

#include "kernelfs/facts.h"

/*
 * Moves up to @count CPUs from @pool to @taken, and no more than @depth from one core. The highest
 * cores go first, since CPU 0 does the most of the host's own work.
 */
void cores_take(const struct facts *facts, struct idset *taken, struct idset *pool, uint64_t count,
		unsigned int depth);
/* The least depth at which @pool gives @count CPUs, or at which it gives all that it has. */
unsigned int cores_depth(const struct facts *facts, const struct idset *pool, uint64_t count);
/* Takes out of @pool every thread of the cores that @cpus are on. */
void cores_remove(const struct facts *facts, struct idset *pool, const struct idset *cpus);

#endif
