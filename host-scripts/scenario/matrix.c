// SPDX-License-Identifier: MIT
/* Parses --matrix, and counts through its cells. */
#include "scenario/matrix.h"

#include "common/text.h"
#include "scenario/host-set.h"

static void split_values(struct strv *values, const char *at)
{
	do {
		auto_text struct text value = {};

		for (text_add(&value, "", 0); *at && *at != ','; at++) {
			at += at[0] == '\\' && at[1] == ',';
			text_add(&value, at, 1);
		}
		strv_add(values, trim(value.data));
	} while (*at++);
}

static void repeat_paths(struct strv *values)
{
	for (size_t i = 1; i < values->count; i++) {
		const char *before = values->items[i - 1], *equals = strrchr(before, '=');
		char *own = values->items[i];

		if (!equals || !*own || strchr(own, '='))
			continue;
		values->items[i] = xasprintf("%.*s=%s", (int)(equals - before), before, own);
		free(own);
	}
}

bool dimension_clashes(const struct dimension *dimension, const char *setting)
{
	strv_for_each(value, &dimension->values) {
		auto_free char *own = xasprintf("%s=%s", dimension->key, value);

		if (settings_clash(own, setting))
			return true;
	}
	return false;
}

static bool is_taken(const struct matrix *matrix, const char *key, const struct strv *values)
{
	strv_for_each(value, values) {
		auto_free char *setting = xasprintf("%s=%s", key, value);

		list_for_each(dimension, &matrix->dimensions)
			if (dimension_clashes(dimension, setting))
				return true;
	}
	return false;
}

int matrix_add(struct matrix *matrix, const char *text, struct error *err)
{
	auto_free char *key = to_lower_case(trim(xasprintf("%.*s", (int)strcspn(text, "="), text)));
	auto_strv struct strv values = {};
	struct dimension *dimension;

	if (!*key || !strchr(text, '='))
		return error_usage(
			err,
			"--matrix: \"%s\" is not KEY=A,B, as in pressure.overcommit=2,3, or mmu",
			text);
	split_values(&values, strchr(text, '=') + 1);
	if (streq(key, HOST_SET))
		repeat_paths(&values);
	if (is_taken(matrix, key, &values))
		return error_usage(err, "--matrix: %s is given twice; give all its values in one",
				   key);
	dimension = list_add(&matrix->dimensions);
	dimension->key = xstrdup(key);
	strv_concat(&dimension->values, &values);
	if (matrix_cells(matrix) > MAX_CELLS)
		return error_usage(err, "--matrix: that makes %zu cells, and the most is %d",
				   matrix_cells(matrix), MAX_CELLS);
	return 0;
}

size_t matrix_cells(const struct matrix *matrix)
{
	size_t cells = 1;

	list_for_each(dimension, &matrix->dimensions)
		cells *= dimension->values.count;
	return cells;
}

void matrix_cell(const struct matrix *matrix, size_t index, struct strv *settings)
{
	size_t stride = matrix_cells(matrix);

	list_for_each(dimension, &matrix->dimensions) {
		stride /= dimension->values.count;
		strv_addf(settings, "%s=%s", dimension->key,
			  dimension->values.items[index / stride % dimension->values.count]);
	}
}

void matrix_free(struct matrix *matrix)
{
	list_for_each(dimension, &matrix->dimensions) {
		free(dimension->key);
		strv_free(&dimension->values);
	}
	list_free(&matrix->dimensions);
}
