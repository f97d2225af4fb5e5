/* SPDX-License-Identifier: MIT */
/* A histogram on its way from one program to another. */
#ifndef COMMON_HISTOGRAM_JSON_H
#define COMMON_HISTOGRAM_JSON_H

#include "common/histogram.h"
#include "common/json.h"

json_t *histogram_to_json(const struct histogram *histogram);
/*
 * Adds it to @histogram. Returns false, and adds nothing, if @json is none or contradicts itself.
 */
bool histogram_merge_json(struct histogram *histogram, const json_t *json);

#endif
