/* SPDX-License-Identifier: MIT */
/* Settings under which even a healthy kernel does not swap a guest out, or keeps silent. */
#ifndef HOST_TUNING_H
#define HOST_TUNING_H

#include "common/strv.h"
#include "host/journal.h"

/*
 * Changes each one that it finds for the run, unless @keep. Either way it gets a warning. It passes
 * over those in @set, which is the value of host.set.
 */
int tuning_apply(struct journal *journal, bool keep, const char *set, struct strv *warnings,
		 struct error *err);

#endif
