// SPDX-License-Identifier: MIT
/* Tests that what the launcher in a lab records arrives in the folder outside, and nothing else. */
#include "launch/relay.h"

#include <sys/socket.h>

#include "common/message.h"
#include "result/folder.h"
#include "tests/unit/temp-folder.h"

#define OUT "out"

static struct relay relay;
static struct record *const inner = &relay.record;
static struct folder folder;
static struct record *const outer = &folder.record;
static int ends[2];
static struct error err;

static int connect_ends(void **state)
{
	if (enter_temp_folder(state) || socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends))
		return -1;
	relay_init(&relay, ends[0]);
	return folder_init(&folder, OUT, &err) ?: record_save(outer, &err);
}

static int disconnect_ends(void **state)
{
	result_free(&inner->result);
	folder_free(&folder);
	close_fd(&ends[0]);
	close_fd(&ends[1]);
	return leave_temp_folder(state);
}

#define T_RELAY(name) cmocka_unit_test_setup_teardown(name, connect_ends, disconnect_ends)

/* Replays all that has been sent. Returns how many results it held, or -1 if any was refused. */
static int replay(void)
{
	struct inbox inbox = {};
	bool new_result, refused = false;
	json_t *message;
	int results = 0;

	assert_int_equal(record_check(inner, &err), 0);
	while (inbox_fill(&inbox, ends[1]) > 0)
		continue;
	for (; !inbox_next(&inbox, &message, &err) && message; json_decref(message)) {
		refused |= relay_replay(outer, message, &new_result, &err) != 0;
		results += new_result;
	}
	assert_int_equal(inbox.pending.length, 0);
	inbox_free(&inbox);
	return refused ? -1 : results;
}

static void assert_file(const char *name, const void *bytes, size_t count)
{
	auto_text struct text text = {};

	assert_int_equal(file_load(folder.dir, name, 1 << 20, &text), 0);
	assert_int_equal(text.length, count);
	assert_memory_equal(text_str(&text), bytes, count);
}

static void progress_is_shown_and_logged_outside(void **state)
{
	auto_free char *log = NULL;

	progress_step(&inner->progress, "phase %s", "read");
	progress_advance(&inner->progress, 0.25, 10, "7 ops/s");
	progress_note(&inner->progress, "a note");
	assert_int_equal(replay(), 0);
	assert_string_equal(outer->progress.step, "phase read");
	assert_string_equal(outer->progress.rate, "7 ops/s");
	assert_near(outer->progress.done, 0.25, 0);
	assert_near(outer->progress.seconds_left, 30, 1e-9);
	log = file_read(folder.dir, FILE_PROGRESS);
	assert_contains(log, "] phase read\n");
	assert_contains(log, "] a note");
}

static void text_binary_and_empty_files_arrive_unchanged(void **state)
{
	static const char text[] = "caf\xc3\xa9 \"one\"\ntwo\n", latin1[] = "caf\xe9";
	unsigned char bytes[256];

	for (size_t i = 0; i < sizeof(bytes); i++)
		bytes[i] = i;
	record_append_bytes(inner, FILE_KERNEL, text, 8);
	record_append(inner, FILE_KERNEL, text + 8);
	record_append(inner, "console-0.log", latin1);
	record_append_bytes(inner, "probe-a/binary", bytes, sizeof(bytes));
	record_append_bytes(inner, "probe-a/nul", "a\0b", 3);
	record_append(inner, "probe-a/empty", "");
	assert_int_equal(replay(), 0);
	assert_file(FILE_KERNEL, text, strlen(text));
	assert_file("console-0.log", latin1, strlen(latin1));
	assert_file("probe-a/binary", bytes, sizeof(bytes));
	assert_file("probe-a/nul", "a\0b", 3);
	assert_file("probe-a/empty", "", 0);
}

static void a_probes_folder_is_collected(void **state)
{
	auto_close int dir = inner->ops->open_subfolder(inner, "probe-a", &err);
	static char large[40000];

	memset(large, 'x', sizeof(large) - 1);
	assert_int_equal(file_replace(dir, "large", large, 0600, &err), 0);
	assert_int_equal(file_replace(dir, "empty", "", 0600, &err), 0);
	assert_int_equal(symlinkat("large", dir, "link"), 0);
	inner->ops->collect_subfolder(inner, "probe-a", dir);
	assert_int_equal(replay(), 0);
	assert_file("probe-a/large", large, strlen(large));
	assert_file("probe-a/empty", "", 0);
	assert_int_equal(inner->result.warnings.count, 1);
	assert_contains(inner->result.warnings.items[0], "probe-a/link is lost");
}

static void a_result_arrives_but_the_outer_start_and_scenario_stay(void **state)
{
	struct result *sent = &inner->result, *got = &outer->result;

	replace_string(&got->started, "outer time");
	replace_string(&got->scenario.name, "outer name");
	replace_string(&sent->started, "inner time");
	replace_string(&sent->scenario.name, "inner name");
	result_set_host(sent, json_pack("{s:s}", "kernel", "6.12.0"));
	result_measure(sent, "read", &(struct metric){ "ops", "ops" }, number_count(7), NULL);
	verdict_add(&sent->verdict, STATUS_FAIL, "corrupt");
	verdict_add(&sent->verdict, STATUS_ERROR, "disk full");
	assert_int_equal(record_save(inner, &err), 0);
	assert_int_equal(replay(), 1);
	assert_string_equal(got->started, "outer time");
	assert_string_equal(got->scenario.name, "outer name");
	assert_string_equal(got->label, "6.12.0");
	assert_int_equal(got->verdict.status, STATUS_FAIL);
	assert_int_equal(got->verdict.reasons.count, 2);
	assert_non_null(result_metric(got, "read", "ops"));
	assert_near(result_metric(got, "read", "ops")->value.value, 7, 0);
}

static void a_probes_file_cannot_name_the_folder_above(void **state)
{
	record_append(inner, "probe-a/..", "text");
	assert_int_equal(replay(), -1);
}

static void a_file_that_is_not_the_labs_to_write_is_refused(void **state)
{
	static const char *const names[] = { "../x", RESULT_FILE,   "probe-a/../../x",	    "x",
					     "",     FILE_PROGRESS, "console-/../../x.log", NULL };
	auto_text struct text before = {};

	assert_int_equal(file_load(folder.dir, RESULT_FILE, 1 << 20, &before), 0);
	for_each_entry(name, names) {
		record_append(inner, name, "text");
		assert_int_equal(replay(), -1);
		assert_int_equal(err.status, STATUS_FAIL);
		assert_contains(err.text, "makes no sense");
	}
	assert_file(RESULT_FILE, before.data, before.length);
	assert_int_equal(access("x", F_OK), -1);
	assert_int_equal(access(OUT "/x", F_OK), -1);
	assert_int_equal(access(OUT "/probe-a", F_OK), -1);
}

RUN_TESTS(T_RELAY(progress_is_shown_and_logged_outside),
	  T_RELAY(text_binary_and_empty_files_arrive_unchanged),
	  T_RELAY(a_probes_folder_is_collected),
	  T_RELAY(a_result_arrives_but_the_outer_start_and_scenario_stay),
	  T_RELAY(a_probes_file_cannot_name_the_folder_above),
	  T_RELAY(a_file_that_is_not_the_labs_to_write_is_refused))
