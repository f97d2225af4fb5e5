/* SPDX-License-Identifier: MIT */
/* What a summary says of one phase, below its tables. */
#ifndef ANALYSIS_PHASE_NOTES_H
#define ANALYSIS_PHASE_NOTES_H

#include "common/json.h"
#include "common/text.h"

/* The figures of kvmpress-micro; nothing for a load, or for os, which has tables of its own. */
void phase_add_figures(struct text *out, const json_t *result, const json_t *phase);

/* Whether it ended, and its evidence. */
void phase_add_notes(struct text *out, const json_t *phase);

#endif
