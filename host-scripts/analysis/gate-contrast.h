/* SPDX-License-Identifier: MIT */
/* The gate's verdict on a single contrast. */
#ifndef ANALYSIS_GATE_CONTRAST_H
#define ANALYSIS_GATE_CONTRAST_H

#include "analysis/comparison.h"

/*
 * Whether the label is worse by at least @percent: STATUS_FAIL if it is, STATUS_INVALID if that
 * could not have been seen, and STATUS_SKIP if the metric has no direction or the base's kernel
 * could not measure it.
 */
enum status gate_contrast(const struct contrast *contrast, double percent);

#endif
