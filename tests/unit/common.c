// SPDX-License-Identifier: MIT
/* Tests the helpers in common/. */
#include <sys/wait.h>

#include "common/message.h"
#include "common/process.h"
#include "common/units.h"
#include "tests/unit/unit.h"

static struct error err;

static void sizes_parse_as_people_write_them(void **state)
{
	static const char *const gibibyte[] = { "1G",  "1g",	"1024M",   "1024 MiB",
						"1GB", "1.0 G", "1048576k" };
	static const char *const bad[] = { "",	 "G",  "27O0M", "-1G",	    "1e3M", "0x10M",
					   "1X", "0M", "1,5G",	"9999999T", "256" };
	uint64_t bytes;

	for (size_t i = 0; i < ARRAY_SIZE(gibibyte); i++) {
		assert_int_equal(parse_size(gibibyte[i], &bytes, &err), 0);
		assert_int_equal(bytes, GIB);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(parse_size(bad[i], &bytes, &err), -1);
	assert_contains(err.text, "needs a unit (try 256M");
}

static void counts_refuse_overflow_and_signs(void **state)
{
	uint64_t count;

	assert_int_equal(parse_count("18446744073709551615", 0, UINT64_MAX, &count, &err), 0);
	assert_int_equal(parse_count("18446744073709551616", 0, UINT64_MAX, &count, &err), -1);
	assert_int_equal(parse_count("-1", 0, UINT64_MAX, &count, &err), -1);
	assert_int_equal(parse_count("1k", 0, UINT64_MAX, &count, &err), -1);
	assert_int_equal(parse_seconds("1.5m", &count, &err), 0);
	assert_int_equal(count, 90);
}

static void sizes_and_times_print_shortly(void **state)
{
	assert_string_equal(format_size(270 * GIB).s, "270G");
	assert_string_equal(format_size(GIB - 4096).s, "1G");
	assert_string_equal(format_size(67 * MIB + MIB / 2).s, "67.5M");
	assert_string_equal(format_seconds(59.6).s, "1m00s");
	assert_string_equal(format_seconds(4.25 * 3600).s, "4h15m");
}

static void words_survive_joining_and_splitting(void **state)
{
	auto_strv struct strv words = {};
	auto_strv struct strv again = {};
	auto_free char *line = NULL;

	strv_add_all(&words, "plain", "two words", "", "it's", "\"$HOME\"");
	line = strv_join(&words);
	assert_int_equal(strv_split(&again, line, &err), 0);
	assert_int_equal(again.count, words.count);
	for (size_t i = 0; i < words.count; i++)
		assert_string_equal(again.items[i], words.items[i]);
	assert_int_equal(strv_split(&again, "a 'b", &err), -1);
}

static void a_key_is_not_found_in_a_longer_one(void **state)
{
	const char *text = "anon_thp 7\nanon 5\nmodel name\t: EPYC 7B12 \nNAME=\"Debian 12\"";
	auto_free char *model = keyed_string(text, "model name"),
		       *name = keyed_string(text, "NAME");
	uint64_t number = 0;

	assert_true(keyed_number(text, "anon", &number));
	assert_int_equal(number, 5);
	assert_false(keyed_number(text, "ano", &number));
	assert_string_equal(model, "EPYC 7B12");
	assert_string_equal(name, "Debian 12");
}

static void escape_codes_are_made_harmless(void **state)
{
	char text[] = "a\033[2J\r\xc2\x9b\xc3\xa9\n";

	assert_string_equal(make_printable(text), "a?[2J???\xc3\xa9\n");
}

static void messages_are_whole_however_they_arrive(void **state)
{
	const char *bytes = "{\"type\":\"a\"}\n{\"type\":\"b\"}\r\n";
	auto_text struct text types = {};
	struct inbox inbox = {};

	for (const char *at = bytes; *at; at++) {
		auto_json json_t *message = NULL;

		text_add(&inbox.pending, at, 1);
		assert_int_equal(inbox_next(&inbox, &message, &err), 0);
		text_addf(&types, "%s", json_get_text(message, "type"));
	}
	assert_string_equal(types.data, "ab");
	inbox_free(&inbox);
}

static void garbage_and_endless_messages_are_refused(void **state)
{
	struct inbox inbox = {};
	json_t *message;

	text_addf(&inbox.pending, "[1]\n");
	assert_int_equal(inbox_next(&inbox, &message, &err), -1);
	text_addf(&inbox.pending, "%*s", MESSAGE_MAX + 1, "");
	assert_int_equal(inbox_next(&inbox, &message, &err), -1);
	assert_contains(err.text, "longer than 8M");
	assert_null(message);
	inbox_free(&inbox);
}

static void a_program_that_cannot_run_is_an_error_at_once(void **state)
{
	auto_strv struct strv argv = {};
	const struct spawn spawn = { .argv = &argv, .out = STDERR_FILENO, .err = STDERR_FILENO };

	strv_add(&argv, "/no/such/program");
	assert_int_equal(process_spawn(&spawn, &err), -1);
	assert_contains(err.text, "cannot run /no/such/program: No such file");
	assert_int_equal(wait(NULL), -1);
}

static void waiting_for_a_child_that_is_gone_ends_as_a_failure(void **state)
{
	int status = 0;

	assert_true(process_wait(getpid(), 0, &status));
	assert_int_not_equal(status, 0);
}

RUN_TESTS(T(waiting_for_a_child_that_is_gone_ends_as_a_failure),
	  T(sizes_parse_as_people_write_them), T(counts_refuse_overflow_and_signs),
	  T(sizes_and_times_print_shortly), T(words_survive_joining_and_splitting),
	  T(a_key_is_not_found_in_a_longer_one), T(escape_codes_are_made_harmless),
	  T(messages_are_whole_however_they_arrive), T(garbage_and_endless_messages_are_refused),
	  T(a_program_that_cannot_run_is_an_error_at_once))
