/* SPDX-License-Identifier: MIT */
/* A histogram as JSON, so that one program can send it to another. */
#ifndef COMMON_HISTOGRAM_JSON_H
#define COMMON_HISTOGRAM_JSON_H

#include "common/histogram.h"
#include "common/json.h"

json_t *histogram_to_json(const struct histogram *histogram);
/*
 * Adds it to @histogram. Returns false, and adds nothing, if @json is incomplete or inconsistent.
 */
bool histogram_merge_json(struct histogram *histogram, const json_t *json);

#endif
