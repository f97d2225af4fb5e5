// SPDX-License-Identifier: MIT
/* Tests the aging drivers on plain files that stand in for the kernel's. */
#include "driver/driver.h"
#include "kernelfs/generations.h"
#include "tests/unit/temp-folder.h"

#define T_IN_FOLDER(name) \
	cmocka_unit_test_setup_teardown(name, enter_temp_folder, leave_temp_folder)

/* A command overwrites the start of a plain file, so that part is padding. */
static const char generations[] = "                                        \n"
				  "memcg    71 /kvmpress-unit\n"
				  " node     0\n"
				  "          2       9000          1           0\n"
				  " node     8\n"
				  "          4      11276      38121           0\n"
				  "          5       2001        310           7\n";

static int open_fake_debugfs(void)
{
	struct error err;
	int dir;

	assert_int_equal(mkdir("debugfs", 0700), 0);
	dir = open("debugfs", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	assert_int_equal(file_replace(dir, GENERATIONS_FILE, generations, 0600, &err), 0);
	return dir;
}

static int pass(int debugfs, const char *cgroup, struct stopwatch *watch)
{
	const struct target target = { cgroup, .node = 8 };

	return lru_gen_driver.pass(debugfs, &(struct aging_order){ &lru_gen_driver, &target, 1 },
				   &target, watch);
}

static void lru_gen_uses_the_descriptor_that_it_is_given(void **state)
{
	auto_close int debugfs = open_fake_debugfs();
	auto_free char *text = NULL;
	struct stopwatch watch = {};

	assert_int_equal(pass(debugfs, "/sys/fs/cgroup/kvmpress-unit", &watch), 0);
	text = file_read(debugfs, GENERATIONS_FILE);
	assert_non_null(skip_prefix(text, "+ 71 8 5 1 1 "));
	/* No generation was added, so the pass has no time. */
	assert_int_equal(watch.elapsed, 0);
	/* The next pass needs it too. */
	assert_true(fcntl(debugfs, F_GETFD) >= 0);
}

static void lru_gen_writes_nothing_for_a_cgroup_that_is_not_listed(void **state)
{
	auto_close int debugfs = open_fake_debugfs();
	auto_free char *text = NULL;
	struct stopwatch watch = {};

	assert_int_equal(pass(debugfs, "/sys/fs/cgroup/other", &watch), -1);
	assert_int_equal(errno, ENOENT);
	text = file_read(debugfs, GENERATIONS_FILE);
	assert_non_null(skip_prefix(text, "memcg"));
}

RUN_TESTS(T_IN_FOLDER(lru_gen_uses_the_descriptor_that_it_is_given),
	  T_IN_FOLDER(lru_gen_writes_nothing_for_a_cgroup_that_is_not_listed))
