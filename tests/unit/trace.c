// SPDX-License-Identifier: MIT
/* Tests the reader of traces on files as people save them. */
#include "workload/replay/trace-file.h"

#include "common/text.h"
#include "tests/unit/unit.h"

static struct error err;

/* Returns the accesses, such as "1 0w 1", or the error. */
static char *read_trace(const char *text, uint64_t most_pages)
{
	struct text out = {};
	struct trace trace;
	int result = trace_parse(&trace, "t", text, most_pages, &err);

	for (size_t i = 0; !result && i < trace.count; i++)
		text_addf(&out, "%s%u%s", i ? " " : "", access_page(trace.accesses[i]),
			  trace.accesses[i] & ACCESS_WRITES ? "w" : "");
	free(trace.accesses);
	return result ? xstrdup(err.text) : text_steal(&out);
}

static void assert_reads(const char *text, const char *wanted)
{
	auto_free char *found = read_trace(text, 100);

	assert_string_equal(found, wanted);
}

static void assert_refused(const char *text, const char *complaint)
{
	auto_free char *found = read_trace(text, 3);

	assert_contains(found, complaint);
}

static void numbers_keep_their_order_and_keys_that_of_their_first_use(void **state)
{
	assert_reads("900\n5\n0x384\n0017\n18446744073709551615\n", "2 0 2 1 3");
	assert_reads("user:9\nuser:1\nuser:9\nUser:9", "0 1 0 2");
	assert_reads("key\n9\n1\nx\n", "0 1 2");
	assert_reads("key\na;b\na|b\na;b\n", "0 1 0");
}

static void every_way_to_save_it_gives_the_same_list(void **state)
{
	static const char *const texts[] = {
		"7000,r\n3,w\n7000\n",
		"7000 R\n3   W\n7000\n",
		"7000\tread\r\n3\twrite\r\n7000\t\r\n",
		"# from perf\r\r7000;get\r3;set\r7000;get",
		"page,op\n7000,r\n3,w\n7000,r\n",
		"My trace, of March\n\nTime;OP;Page\n0,5;r;7.000\n;;\n0,6;w;3\n0,7;r;7 000\n",
		"\"page\" | \"op\"\n \"7,000\" | r\n3 | w\n7000.0 | r\n",
		"page op\n7000 r\n3 w\n7000 r\n",
		"sep=;\npage;op;\n7000;r;\n3;w;\n7000;r;\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		assert_reads(texts[i], "1 0w 1");
}

static void a_bad_trace_is_refused_with_its_line(void **state)
{
	assert_refused("1\n2\n\nx3\n", "t:4: \"x3\" is not a page's number");
	assert_refused("page\n1\n-2\n", "t:3: \"-2\" is not a page's number");
	assert_refused("page\n1\n2.5\n", "t:3: \"2.5\" is not a page's number");
	assert_refused("page\n1\n#N/A\n", "t:3: ");
	assert_refused("1\n1.23E+11\n", "t:2: ");
	assert_refused("1\n18446744073709551616\n", "t:2: ");
	assert_refused("Tuesday\n1\n2\n", "t:2: \"1\" is a number, and the rows above it are not");
	assert_refused("My own trace\n1\n2\n", "t:1: ");
	assert_refused("1\n1,234\n", "t:2: \"234\" is no access");
	assert_refused("1;5\n2;6\n", "t:1: ");
	assert_refused("page,op\n1,r\n2,x\n", "t:3: \"x\" is no access");
	assert_refused("page,op\n1,r\n2,000,r\n", "t:3: the row has 3 cells");
	assert_refused("op,key\nr,a\nw,\n", "t:3: a key must");
	assert_refused("a\n\"b\nc\n", "t:2: a quote is never closed");
	assert_refused("a\nb\xff\n", "t:2: a key must be UTF-8");
	assert_refused("1\n2\n1\n3\n4\n", "t:5: this makes more than 3 different pages");
	assert_refused("page,op\n", "at least two different pages");
	assert_refused("16\n0x10\n", "at least two different pages");
}

RUN_TESTS(T(numbers_keep_their_order_and_keys_that_of_their_first_use),
	  T(every_way_to_save_it_gives_the_same_list), T(a_bad_trace_is_refused_with_its_line))
