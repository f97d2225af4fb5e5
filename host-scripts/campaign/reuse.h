/* SPDX-License-Identifier: MIT */
/* Each push to a pull request has the same base, whose runs need to be done only once. */
#ifndef CAMPAIGN_REUSE_H
#define CAMPAIGN_REUSE_H

#include "campaign/batch.h"

/*
 * As batch_run_child(), unless the cache has a pass with the same flags and inputs, from the same
 * place below another @root. Then that is copied. Returns the run's exit code, or -1.
 */
int reuse_or_run(const struct run_spec *spec, const char *root, struct result *result,
		 struct error *err);

#endif
