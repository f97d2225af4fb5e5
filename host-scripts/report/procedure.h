/* SPDX-License-Identifier: MIT */
/* How to repeat the runs of a comparison. */
#ifndef REPORT_PROCEDURE_H
#define REPORT_PROCEDURE_H

#include "analysis/comparison.h"

/*
 * The first paragraph is a shell script, once the prompts "HOST $ " are taken off. It writes each
 * scenario that is not built in, and starts one run of each kind. Only a scenario's own lines may
 * be too long for a mail. The commands that such a run starts follow. Empty without stored results.
 */
char *procedure_text(const struct comparison *comparison);

#endif
