/* SPDX-License-Identifier: MIT */
/* A matrix: some keys with several values each. A cell is one choice of a value for every key. */
#ifndef SCENARIO_MATRIX_H
#define SCENARIO_MATRIX_H

#include "common/list.h"
#include "scenario/overrides.h"

#define MAX_CELLS 256

struct dimension {
	char *key;
	struct strv values;
};

/* All zeroes is one with a single cell, which sets nothing. */
struct matrix {
	LIST_OF(struct dimension) dimensions;
};

/*
 * Adds KEY=A,B as --matrix gives it. "\," is a comma within a value. host.set=PATH=A,B is short
 * for host.set=PATH=A,PATH=B, and each file of that key may be a dimension.
 */
int matrix_add(struct matrix *matrix, const char *text, struct error *err);
/* Whether any value of @dimension would undo the KEY=VALUE in @setting. */
bool dimension_clashes(const struct dimension *dimension, const char *setting);

size_t matrix_cells(const struct matrix *matrix);

/* Adds the KEY=VALUE of each dimension in cell @index. The last dimension changes fastest. */
void matrix_cell(const struct matrix *matrix, size_t index, struct strv *settings);

void matrix_free(struct matrix *matrix);

#endif
