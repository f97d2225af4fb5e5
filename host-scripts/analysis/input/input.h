/* SPDX-License-Identifier: MIT */
/* From the user's paths to samples. docs/comparing.md says what is read, and how it is labelled. */
#ifndef ANALYSIS_INPUT_INPUT_H
#define ANALYSIS_INPUT_INPUT_H

#include "analysis/samples.h"

/* Each of @inputs is a folder, a file, or LABEL=PATH. Fails with STATUS_USAGE. */
int samples_load(struct samples *samples, const struct strv *inputs, struct error *err);

#endif
