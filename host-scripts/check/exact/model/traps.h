/* SPDX-License-Identifier: MIT */
/* userfaultfd on the guest's memory. A thread serves each fault, as a VMM's does. */
#ifndef CHECK_EXACT_MODEL_TRAPS_H
#define CHECK_EXACT_MODEL_TRAPS_H

#include "bare/linux-abi.h"
#include "check/exact/model/model.h"

/* Fails with STATUS_SKIP unless it has those of UFFD_FEATURE_*. @what completes "it needs ". */
int traps_check(uint64_t features, const char *what, struct error *err);
bool traps_have(uint64_t features);

/* The descriptor for that. Any but TRAP_ASYNC has the one that the thread serves. */
int traps_fd(enum trap trap);
/* A missing page is given the value that the model has for it. Both return 0 or -1 with errno. */
int traps_register(const struct model *model, enum trap trap, struct span span, uint64_t mode);
int traps_unregister(const struct model *model, enum trap trap, struct span span);

static inline struct uffdio_range traps_range(const struct model *model, struct span span)
{
	return (struct uffdio_range){ (uintptr_t)model_address(model, span.first),
				      model_size(model, span) };
}

#endif
