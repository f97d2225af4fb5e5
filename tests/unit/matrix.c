// SPDX-License-Identifier: MIT
/* Tests the parser of --matrix, and the order of a matrix's cells. */
#include "scenario/matrix.h"

#include "tests/unit/unit.h"

#define SIXTEEN "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16"

static struct matrix matrix;
static struct error err;

static void begin(const char *text)
{
	matrix_free(&matrix);
	assert_int_equal(matrix_add(&matrix, text, &err), 0);
}

/* @second is NULL if there is one dimension. */
static void assert_cell(size_t index, const char *first, const char *second)
{
	auto_strv struct strv settings = {};

	matrix_cell(&matrix, index, &settings);
	assert_int_equal(settings.count, second ? 2 : 1);
	assert_string_equal(settings.items[0], first);
	if (second)
		assert_string_equal(settings.items[1], second);
}

static void assert_refused(const char *text, const char *complaint)
{
	assert_int_equal(matrix_add(&matrix, text, &err), -1);
	assert_int_equal(err.status, STATUS_USAGE);
	assert_contains(err.text, complaint);
}

static void an_empty_matrix_has_one_cell_that_sets_nothing(void **state)
{
	struct strv settings = {};

	assert_int_equal(matrix_cells(&(struct matrix){}), 1);
	matrix_cell(&(struct matrix){}, 0, &settings);
	assert_int_equal(settings.count, 0);
}

static void the_last_dimension_changes_fastest(void **state)
{
	begin("b=1,2");
	assert_int_equal(matrix_add(&matrix, " A = x, y ,z", &err), 0);
	assert_int_equal(matrix_cells(&matrix), 6);
	assert_cell(0, "b=1", "a=x");
	assert_cell(1, "b=1", "a=y");
	assert_cell(2, "b=1", "a=z");
	assert_cell(3, "b=2", "a=x");
	assert_cell(4, "b=2", "a=y");
	assert_cell(5, "b=2", "a=z");
}

static void a_backslash_keeps_a_comma_in_its_value(void **state)
{
	begin("k=0\\,1,x=\\y,,z\\");
	assert_int_equal(matrix_cells(&matrix), 4);
	assert_cell(0, "k=0,1", NULL);
	assert_cell(1, "k=x=\\y", NULL);
	assert_cell(2, "k=", NULL);
	assert_cell(3, "k=z\\", NULL);
}

static void a_repeated_or_missing_key_is_refused(void **state)
{
	begin("guest.vcpus=1,2");
	assert_refused("Guest.VCPUs =4", "guest.vcpus is given twice");
	assert_refused("guest.memory", "is not KEY=A,B");
	assert_refused("=1,2", "is not KEY=A,B");
	assert_int_equal(matrix_cells(&matrix), 2);
}

static void more_than_256_cells_are_refused(void **state)
{
	begin("a=" SIXTEEN);
	assert_int_equal(matrix_add(&matrix, "b=" SIXTEEN, &err), 0);
	assert_cell(255, "a=16", "b=16");
	begin("a=" SIXTEEN);
	assert_refused("b=" SIXTEEN ",17", "272 cells, and the most is 256");
}

RUN_TESTS(T(an_empty_matrix_has_one_cell_that_sets_nothing), T(the_last_dimension_changes_fastest),
	  T(a_backslash_keeps_a_comma_in_its_value), T(a_repeated_or_missing_key_is_refused),
	  T(more_than_256_cells_are_refused))
