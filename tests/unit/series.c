// SPDX-License-Identifier: MIT
/* Tests which functions a diff changes, and the verdict on a patch series. */
#include "arch/arch.h"
#include "kernel/changes.h"
#include "result/checks.h"
#include "result/series-outcome.h"
#include "tests/unit/unit.h"

#define HEAD "diff --git a/a.c b/a.c\n--- a/a.c\n+++ b/a.c\n@@ -1,9 +1,9 @@\n"

static void expect_changed(const char *lines, const char *wanted)
{
	auto_free char *diff = xasprintf(HEAD "%s", lines), *found = NULL;
	auto_strv struct strv functions = {};

	changes_list_functions(diff, &functions);
	found = strv_join(&functions);
	assert_string_equal(found, wanted);
}

static void only_the_function_with_the_change_is_named(void **state)
{
	expect_changed(" int a(void)\n {\n }\n \n int b(void)\n {\n+\ta();\n }\n", "a.c:b");
	expect_changed(" int a(void)\n {\n-\tb();\n }\n \n int b(void)\n {\n }\n", "a.c:a");
	expect_changed(" static int\n-a(int x,\n+a(long x,\n   int y)\n {\n }\n", "a.c:a");
	expect_changed("+static inline int a(void) { return 0; }\n int b(void)\n {\n }\n", "a.c:a");
}

static void the_kernels_idioms_do_not_hide_a_name(void **state)
{
	expect_changed(" __printf(1, 2) void a(char *f, ...)\n {\n+\tb();\n }\n", "a.c:a");
	expect_changed(" SYSCALL_DEFINE1(a, int, x)\n {\n+\tb();\n }\n", "a.c:__do_sys_a");
	expect_changed(" void a(void)\n \t__releases(lock)\n {\n out:\n+\tb();\n }\n", "a.c:a");
	expect_changed(" DEFINE_THING(x)\n int a(void)\n {\n #if B\n+\tb();\n #endif\n }\n",
		       "a.c:a");
}

static void what_is_no_function_is_not_named(void **state)
{
	expect_changed(" struct s {\n+\tint (*a)(void);\n };\n", "");
	expect_changed(" int table[SIZE(2)] = {\n+\t1,\n };\n", "");
	expect_changed("+int a(void);\n+#define B(x) \\\n+{ \\\n+}\n int c(void)\n {\n }\n", "");
	expect_changed(" /*\n+ * b() is old.\n  */\n int a(void)\n {\n }\n", "");
	expect_changed("-int a(void)\n-{\n-}\n-\n int b(void)\n {\n }\n", "");
}

/* Pass, fail, invalid, error, skip, or not reached. */
static void add_check(struct result *result, const char *name, char letter)
{
	static const enum status statuses[] = { STATUS_PASS,  STATUS_FAIL, STATUS_INVALID,
						STATUS_ERROR, STATUS_SKIP, STATUS_SKIP };

	verdict_add(&list_get(&result->checks, name)->verdict,
		    statuses[strcspn("pfiesn", (char[]){ letter, 0 })], "%s",
		    letter == 'n' ? NOT_REACHED : "why");
}

/* Each of @steps has a letter for each check. The first is the base. */
static void expect_verdict(const char *const *steps, uint64_t hits, enum status status,
			   const char *reason)
{
	static const char *const names[] = { "first", "second", "third" };
	struct series_result result = {};
	struct series_arch *arch = list_add(&result.arches);
	auto_outcome struct outcome outcome = {};
	auto_free char *said = NULL;

	arch->name = "x86_64";
	strv_add(&result.functions, "a.c:a");
	for_each_entry(letters, steps) {
		struct series_step *step = list_add(&arch->steps);

		*step = (struct series_step){ arch->steps.count - 1, letters };
		if (step->number)
			strv_add(&result.titles, letters);
		list_get(&step->result.probes, "a.c:a")->number = number_count(hits);
		for (size_t i = 0; i < ARRAY_SIZE(names) && letters[i]; i++)
			add_check(&step->result, names[i], letters[i]);
	}
	series_result_outcome(&result, &outcome);
	series_result_fold(&result, &outcome);
	said = verdict_headline(&outcome.verdict);
	assert_int_equal(outcome.verdict.status, status);
	assert_contains(said, reason);
	series_result_free(&result);
}

static void the_first_patch_that_fails_is_named_even_if_the_next_mends_it(void **state)
{
	expect_verdict(STRINGS("pp", "pp", "pf", "pp"), 1, STATUS_FAIL,
		       "patch 2/3 (\"pf\") is the first that fails second.");
}

static void a_failure_of_the_base_is_not_blamed_on_the_patches(void **state)
{
	expect_verdict(STRINGS("fp", "fp"), 1, STATUS_INVALID, "the base fails first too");
	expect_verdict(STRINGS("fp", "ff"), 1, STATUS_FAIL, "the first that fails second.");
	expect_verdict(STRINGS("fs", "ps"), 1, STATUS_PASS, "");
	expect_verdict(STRINGS("fn", "pp"), 1, STATUS_PASS, "");
	expect_verdict(STRINGS("fn", "pf"), 1, STATUS_INVALID, "The base gave no verdict");
	expect_verdict(STRINGS("pi", "pf"), 1, STATUS_INVALID,
		       "with the base, this proves nothing");
	expect_verdict(STRINGS("ps", "pf"), 1, STATUS_FAIL, "the first that fails second.");
}

static void a_series_that_was_not_tested_does_not_pass(void **state)
{
	expect_verdict(STRINGS("pp", "pp"), 0, STATUS_INVALID, "reached none");
	expect_verdict(STRINGS("pp", "pi"), 1, STATUS_INVALID, "proves nothing: second");
	expect_verdict(STRINGS("pp", "sp"), 1, STATUS_INVALID, "proves nothing: first");
	expect_verdict(STRINGS("pss", "pss"), 1, STATUS_INVALID, "most of the checks were skipped");
	expect_verdict(STRINGS("pi", "pp"), 1, STATUS_INVALID,
		       "with the base, this proves nothing");
	expect_verdict(STRINGS("fe", "pp"), 1, STATUS_ERROR, "with the base, this proves nothing");
}

RUN_TESTS(T(only_the_function_with_the_change_is_named), T(the_kernels_idioms_do_not_hide_a_name),
	  T(what_is_no_function_is_not_named),
	  T(the_first_patch_that_fails_is_named_even_if_the_next_mends_it),
	  T(a_failure_of_the_base_is_not_blamed_on_the_patches),
	  T(a_series_that_was_not_tested_does_not_pass))
