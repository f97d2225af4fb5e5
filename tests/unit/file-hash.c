// SPDX-License-Identifier: MIT
/* Tests when a file is hashed again. */
#include "support/file-hash.h"

#include "tests/unit/temp-folder.h"

#define OF_ONE "7692c3ad3540bb803c020b3aee66cd8887123234ea0c6e7143c0add73ff431ed"
#define OF_TWO "3fc4ccfe745870e2c0d99f71f30ff0656c8dedd41cc1d7d3d376b0dbe685e2f3"

static void assert_hash(const char *expected)
{
	auto_free char *hash = file_sha256("file");

	assert_string_equal(hash ?: "", expected);
}

/* Without a PATH, there is no sha256sum to ask. */
static void assert_remembered(const char *expected)
{
	auto_free char *path = xstrdup(getenv("PATH"));

	setenv("PATH", "/none", true);
	assert_hash(expected);
	setenv("PATH", path, true);
}

static void only_a_file_that_has_been_at_rest_is_remembered(void **state)
{
	struct error err;

	assert_int_equal(file_replace(AT_FDCWD, "file", "one", 0600, &err), 0);
	assert_hash(OF_ONE);
	sleep(3);
	assert_remembered("");
	assert_hash(OF_ONE);
	assert_remembered(OF_ONE);
	assert_int_equal(file_write(AT_FDCWD, "file", "two", &err), 0);
	assert_hash(OF_TWO);
	sleep(3);
	assert_hash(OF_TWO);
}

RUN_TESTS(cmocka_unit_test_setup_teardown(only_a_file_that_has_been_at_rest_is_remembered,
					  enter_temp_folder, leave_temp_folder))
