/* SPDX-License-Identifier: MIT */
/* A measured figure beside its bound, as evidence and checks hold them. */
#ifndef COMMON_FIGURE_H
#define COMMON_FIGURE_H

#include "common/json.h"

struct figure {
	const char *name;
	uint64_t value;
	const char *relation; /* "<", "<=", ">=" or ">" */
	uint64_t bound;
	const char *unit;
};

bool figure_holds(struct figure figure);
json_t *figure_to_json(struct figure figure);
/* @key is "value" or "bound". */
char *figure_format(const json_t *figure, const char *key);
/* All of it, in one line. */
char *figure_describe(const json_t *figure);

#endif
