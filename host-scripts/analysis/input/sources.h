/* SPDX-License-Identifier: MIT */
/* The kinds of input. A @label that is not NULL replaces the input's own. */
#ifndef ANALYSIS_INPUT_SOURCES_H
#define ANALYSIS_INPUT_SOURCES_H

#include "analysis/samples.h"

#define MAX_INPUT_SIZE (256 << 20)

/* @result is the content of @path, a result.json. */
int read_result(struct samples *samples, json_t *result, const char *path, const char *label,
		struct error *err);

bool is_memtier_output(const json_t *json);
/* @label is required. */
int read_memtier(struct samples *samples, json_t *json, const char *path, const char *label,
		 struct error *err);

/* Whether some line is the header of a table of samples. */
bool is_samples_table(const char *text);
int read_table(struct samples *samples, const char *text, const char *path, const char *label,
	       struct error *err);

#endif
