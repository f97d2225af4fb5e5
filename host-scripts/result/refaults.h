/* SPDX-License-Identifier: MIT */
/* The figures that tell how well the host chose which pages to evict. */
#ifndef RESULT_REFAULTS_H
#define RESULT_REFAULTS_H

#include "result/result.h"

#define REFAULTS "refaults"
#define SWAP_INS_PER_OP "swap_ins_per_op"
#define MEMORY_SHARE "memory_share"

static inline bool phase_counts_refaults(const struct phase_result *phase)
{
	return strv_contains(&phase->reported, REFAULTS) &&
	       json_object_get(phase->details, "list_hash");
}

#endif
