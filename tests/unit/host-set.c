// SPDX-License-Identifier: MIT
/* Tests the key host.set, and the words for the settings that a result records. */
#include "scenario/host-set.h"

#include "common/text.h"
#include "host/own-settings.h"
#include "plan/rules.h"
#include "probe/sample.h"
#include "result/host-settings.h"
#include "scenario/matrix.h"
#include "scenario/parse.h"
#include "tests/unit/unit.h"

#define PHASE "[phase p]\nload = -n 1\n"

static struct scenario scenario;
static struct error err;

static int parse(const char *text, const char *const *settings)
{
	auto_strv struct strv overrides = {};

	for_each_entry(setting, settings)
		assert_true(overrides_add(&overrides, setting));
	scenario_free(&scenario);
	return scenario_parse(&scenario, scenario_rules(), "t.ini", text, &overrides, &err);
}

static void entries_add_up_and_the_last_for_a_file_wins(void **state)
{
	auto_host_entries host_entry_list entries = {};
	auto_text struct text all = {};

	assert_int_equal(parse(PHASE "[host]\nset = /sys/a=1 /sys/b=0-1,4\nset = /proc/c='1 2'\n"
				     "[variant v]\nhost.set = /sys/e=x=y\n",
			       STRINGS("host.set=/sys/a=2", "host.set=", "host.set=/sys/d=Y",
				       "scenario.variant=v")),
			 0);
	host_set_list(&entries, scenario.host.set);
	list_for_each(entry, &entries)
		text_addf(&all, "%s %s;", entry->path, entry->value);
	assert_string_equal(all.data, "/sys/b 0-1,4;/proc/c 1 2;/sys/a 2;/sys/d Y;/sys/e x=y;");
}

static void a_mistake_is_blamed_on_its_own_line(void **state)
{
	assert_int_equal(parse(PHASE "[host]\nset = /etc/a=1", STRINGS("host.set=/sys/a=1")), -1);
	assert_contains(err.text, "t.ini:4: host.set: ");
	assert_int_equal(parse(PHASE "[variant v]\nhost.set = /sys/a=2",
			       STRINGS("host.set=/sys/a=1", "scenario.variant=v")),
			 -1);
	assert_contains(err.text, "--set would undo host.set");
}

static void bad_entries_are_refused_without_a_kernel(void **state)
{
	static const char *const cases[][2] = {
		{ "/sys/a", "is not PATH=VALUE" },
		{ "/sys/a=1 2", "\"2\" is not PATH=VALUE" },
		{ "/sys/a='1", "never closed" },
		{ "/sys/a=", "has no value" },
		{ "/sys/a=1,/sys/b=2", "drop the comma" },
		{ "/sys/a=1, /sys/b=2", "drop the comma" },
		{ "/sys/a='always [never]'", "without [ ]" },
		{ "vm.swappiness=1", "is not in /sys or /proc" },
		{ "/system/a=1", "is not in /sys or /proc" },
		{ "/sys/../etc/a=1", "has \"..\"" },
		{ "/proc//sysrq-trigger=b", "a slash too many" },
		{ "/proc/./sysrq-trigger=b", "a slash too many" },
		{ "/proc/sysrq-trigger=b", "cannot be read back" },
		{ "/proc/sys/vm/drop_caches=3", "cannot be read back" },
		{ "/proc/sys/kernel/modules_disabled=1", "change it back" },
		{ "/proc/1/root/etc/a=1", "belongs to a process" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(host_set_check(cases[i][0], &err), -1);
		assert_int_equal(err.status, STATUS_USAGE);
		assert_contains(err.text, cases[i][1]);
	}
	assert_int_equal(host_set_check("/sys/a..b/.c=1", &err), 0);
}

static void each_file_may_be_a_dimension_of_a_matrix(void **state)
{
	auto_strv struct strv settings = {};
	struct matrix matrix = {};

	assert_int_equal(matrix_add(&matrix, "host.set=/sys/a=N,Y", &err), 0);
	assert_int_equal(matrix_add(&matrix, "host.set=,/sys/b=1,2\\,3", &err), 0);
	assert_int_equal(matrix_add(&matrix, "host.set=/sys/b=4,5", &err), -1);
	matrix_cell(&matrix, 5, &settings);
	assert_string_equal(settings.items[0], "host.set=/sys/a=Y");
	assert_string_equal(settings.items[1], "host.set=/sys/b=2,3");
	assert_true(dimension_clashes(matrix.dimensions.items[0], "host.set=/sys/c=1 /sys/a=1"));
	assert_false(dimension_clashes(matrix.dimensions.items[0], "host.set=/sys/c=1"));
	matrix_free(&matrix);
}

static void a_value_may_read_back_in_another_spelling(void **state)
{
	assert_true(setting_means("Y", "1") && setting_means("false", "n"));
	assert_true(setting_means("16\t-1", "0x10 -1"));
	assert_false(setting_means("N", "1") || setting_means("lzo", "lz4"));
	assert_false(setting_means("1 2", "1") || setting_means("0x0003", "7"));
}

static void assert_described(const char *members, const char *wanted)
{
	auto_free char *text = xasprintf("{%s}", members), *said = NULL;
	auto_json json_t *host = NULL;

	for (char *quote; (quote = strchr(text, '\''));)
		*quote = '"';
	host = json_loads(text, 0, NULL);
	assert_non_null(host);
	said = host_settings_describe(host);
	assert_string_equal(said ?: "", wanted);
}

#define SIZES "'thp_bytes': 2097152, 'mthp': {'64kB': 'inherit', '2048kB': "

static void only_what_is_in_use_is_described(void **state)
{
	assert_described("'thp': 'never', " SIZES "'inherit'}, 'ksm': '0', 'zswap': false", "");
	assert_described("'thp': 'always', " SIZES "'inherit'}", "mTHP: 64K always");
	assert_described("'thp': 'never', " SIZES "'always'}", "mTHP: 2M always");
	assert_described("'thp_shmem': 'deny', 'mthp_shmem': {'64kB': 'always'}", "");
	assert_described("'thp_shmem': 'never', 'mthp_shmem': {'64kB': 'advise'}",
			 "shmem mTHP: 64K advise");
	assert_described("'swaps': [{'path': '/dev/zram0', 'priority': 5, 'compressor': 'lz4'}]",
			 "zram swap: on; zram's compressor: lz4");
	assert_described(
		"'swaps': [{'path': '/dev/zram0', 'priority': 5}, {'path': '/a', 'priority': 9}]",
		"zram swap: behind other swap");
	assert_described("'numa_balancing': '2', 'set': {'/sys/a': 'off'}",
			 "NUMA balancing: 2; /sys/a: off");
}

static void pages_from_zswap_are_swap_ins_on_an_old_kernel_too(void **state)
{
	static struct sample sample;
	uint64_t pages;

	sample_add(&sample, "cgroup", "pgmajfault", "faults", NULL)->value = 100;
	sample_add(&sample, "cgroup", "zswpin", "pages", NULL)->value = 800;
	assert_string_equal(sample_swap_ins(&sample, &pages), "zswpin");
	assert_int_equal(pages, 800);
}

RUN_TESTS(T(entries_add_up_and_the_last_for_a_file_wins), T(a_mistake_is_blamed_on_its_own_line),
	  T(bad_entries_are_refused_without_a_kernel), T(each_file_may_be_a_dimension_of_a_matrix),
	  T(a_value_may_read_back_in_another_spelling), T(only_what_is_in_use_is_described),
	  T(pages_from_zswap_are_swap_ins_on_an_old_kernel_too))
