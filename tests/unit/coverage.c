// SPDX-License-Identifier: MIT
/* Tests what each line of C is taken for, and how gcov's counters leave the lab. */
#include "common/file.h"
#include "coverage/outline.h"
#include "run/gcov.h"
#include "tests/unit/temp-folder.h"
#include "tests/unit/unit.h"

/* Each line starts with its kind: none, generator, optional, statement, head or macro. */
static void expect_kinds(const char *marked, const char *last_name)
{
	auto_text struct text code = {}, wanted = {}, found = {};
	struct outline outline;

	for_each_line(line, marked) {
		text_add(&wanted, line, 1);
		text_add(&code, line + 1, next_line(line) - line - 1);
	}
	outline_read(&outline, code.data, code.length, false);
	for (size_t i = 1; i <= outline.count; i++)
		text_add(&found, &"-gosHM"[outline.lines[i].kind], 1);
	assert_string_equal(found.data, wanted.data);
	assert_string_equal(outline.definitions.items[outline.definitions.count - 1]->name,
			    last_name);
	outline_free(&outline);
}

static void the_kernels_idioms_do_not_hide_a_function(void **state)
{
	expect_kinds("H__printf(1, 2) void a(char *f, ...)\n-{\ns\tb();\n-}\n", "a");
	expect_kinds("HSYSCALL_DEFINE1(a, int, x)\n-{\ns\treturn x;\n-}\n", "__do_sys_a");
	expect_kinds("Hstatic int\nHa(void)\nH\t__releases(lock) __b\n-{\n-out:\ns\tb();\n-}\n",
		     "a");
	expect_kinds("Hstatic int FNAME(a)(void)\n-{\n-}\n", "a");
	expect_kinds("Hbool a(void)\n-\n-{\ns\treturn 1;\n-}\n", "a");
	expect_kinds("-.macro b x=1\n-.endm\n-\nHint a(void)\n-{\n-}\n", "a");
	expect_kinds("gPAGEFLAG(x,\ng\t y)\nHstatic inline int a(void) { return 0; }\n", "a");
	expect_kinds("-struct s {\n-\tint (*f)(void);\n-};\n-int t[N(2)] = {\n-\tf(1),\n-};\n"
		     "-int b(void);\n-EXPORT_SYMBOL(b);\nHint a(void)\n-{\n-}\n",
		     "a");
}

static void only_statements_count_in_a_function(void **state)
{
	expect_kinds(
		"Hint a(void)\n-{\n-\tstruct page *p;\n-\tstatic int n = 1;\ns\tint i = 0;\n"
		"-\t/* b();\n-\t   } */\n-\tBUILD_BUG_ON(1);\ns\teach_page(p)\ns\t\t*p = 0;\n"
		"s\tswitch (i) {\no\tcase 1:\n-\t\tfallthrough;\no\tdefault:\no\t\tbreak;\n-\t}\n"
		"-\tdo {\ns\t\tb(\"}\", '{');\ns\t} while (i);\n-}\n",
		"a");
	expect_kinds(
		"Hint a(void)\n-{\ns\tstruct s x = {\ns\t\t.y = 1,\n-\t};\n-#ifdef B\ns\tif (b) {\n"
		"-#else\ns\tif (c) {\n-#endif\ns\t\td();\n-\t} else\ns\t\te();\n-}\n-int f;\n",
		"a");
}

static void a_macro_goes_on_through_its_comments(void **state)
{
	expect_kinds(
		"M#define A(x) /* one\n-\t\ttwo */ \\\n-\tdo { \\\nM\t\tb(x); \\\n-\t} while (0)\n"
		"-int c;\n",
		"A");
}

static void a_comment_at_the_end_of_a_directive_does_not_continue_it(void **state)
{
	expect_kinds(
		"Hint b(void)\n-{\n-#if C\ns\tc();\n-#endif /* C */\n-}\nHint a(void)\n-{\n-}\n",
		"a");
	expect_kinds("M#define B 1 /* one */\nHint a(void)\n-{\n-}\n", "a");
}

static void any_text_gives_an_outline_within_its_lines(void **state)
{
	static const char *const pieces[] = {
		"\n", "\n",	  "{",	   "}",	      "(",	")",	 ";",	":",  "\"",    "'",
		"\\", "#define ", "#if a", "#else\n", "#endif", "/*",	 "*/",	"//", "a",     "B",
		" ",  "=",	  "if ",   "else ",   "do ",	"case ", "f()", "\t", "\n}\n",
	};
	uint64_t seed = 1;

	for (int round = 0; round < 5000; round++) {
		auto_text struct text code = {};
		struct outline outline;

		for (uint64_t left = next_random(&seed) % 80; left; left--)
			text_addf(&code, "%s", pieces[next_random(&seed) % ARRAY_SIZE(pieces)]);
		outline_read(&outline, text_str(&code), code.length, false);
		for (size_t i = 1; i <= outline.count; i++) {
			assert_in_range(outline.lines[i].first, 1, i);
			assert_in_range(outline.lines[i].last, i, outline.count);
			assert_true(outline.lines[i].guard < i);
			assert_true(outline.lines[i].kind != KIND_MACRO || outline.lines[i].owner);
		}
		outline_free(&outline);
	}
}

static struct text saved;

static int keep(struct record *record, const char *file, const void *bytes, size_t count,
		struct error *err)
{
	text_addf(&saved, "%s=%.*s;", file, (int)count, (const char *)bytes);
	return 0;
}

static void show_nothing(struct progress *progress, struct progress_update update)
{
}

static void counters_are_saved_by_their_path_and_a_lack_of_them_is_an_error(void **state)
{
	auto_free char *folder = xasprintf("%s/gcov/objects/mm/damon", (char *)*state);
	auto_close int debugfs = open(*state, O_RDONLY | O_CLOEXEC), dir = -1;
	struct record record;
	struct error err;

	record_init(&record, &(struct record_ops){ keep });
	record.progress.show = show_nothing;
	assert_int_equal(gcov_save(&record, debugfs, "/objects", &err), -1);
	assert_false(record.result.gcov_files.known);
	assert_int_equal(make_folders(folder, 0777, &err), 0);
	dir = open(folder, O_RDONLY | O_CLOEXEC);
	assert_int_equal(file_replace(dir, "core.gcda", "counts", 0666, &err), 0);
	assert_int_equal(symlinkat("/nowhere", dir, "core.gcno"), 0);
	assert_int_equal(gcov_save(&record, debugfs, "/objects", &err), 0);
	assert_string_equal(text_str(&saved), "gcov/mm#damon#core.gcda=counts;");
	assert_int_equal(record.result.gcov_files.value, 1);
	result_free(&record.result);
	text_free(&saved);
}

RUN_TESTS(T(the_kernels_idioms_do_not_hide_a_function), T(only_statements_count_in_a_function),
	  T(a_macro_goes_on_through_its_comments),
	  T(a_comment_at_the_end_of_a_directive_does_not_continue_it),
	  T(any_text_gives_an_outline_within_its_lines),
	  cmocka_unit_test_setup_teardown(
		  counters_are_saved_by_their_path_and_a_lack_of_them_is_an_error,
		  enter_temp_folder, leave_temp_folder))
