// SPDX-License-Identifier: MIT
/* Tests the parser of command lines on a table like the launcher's. */
#include "common/flags.h"

#include <stdio.h>

#include "unit.h"

#define MANY 200
#define INTO(member) FLAG_INTO(struct options, member)

static struct options {
	bool native, quiet, secret, seed, help;
	const char *output, *prefix;
	uint64_t runs;
	struct strv kernels, overrides;
} options;

static const struct flag flags[] = {
	{ "native", 'n', NULL, "here", INTO(native) },
	{ "quiet", 'q', NULL, "say less", INTO(quiet) },
	{ "output", 'o', "DIR", "a folder", INTO(output) },
	{ "output-prefix", 0, "TEXT", "before each name", INTO(prefix), .may_be_empty = true },
	{ "runs", 0, "N", "how many", INTO(runs), 1, 9 },
	{ .help = "More" },
	{ "kernel", 0, "KERNEL", "an image", INTO(kernels) },
	{ "set", 0, "KEY=VALUE", "a key", INTO(overrides), .repeats = true },
	{ "seed", 0, NULL, "a new one", INTO(seed), .newer = true },
	{ "unlisted", 0, NULL, NULL, INTO(secret) },
	{ "help", 'h', NULL, "print this", INTO(help), .always = true },
	{}
};

static const struct flag_parser all = { flags };
static struct command_line line;
static struct strv args;
static struct error err;

static int parse(const struct flag_parser *parser, const char *text)
{
	flags_free(flags, &options);
	command_line_free(&line);
	strv_free(&args);
	options = (struct options){};
	assert_int_equal(strv_split(&args, text, &err), 0);
	return flags_parse(parser, args.items, &options, &line, &err);
}

static void assert_refused(const struct flag_parser *parser, const char *text, const char *message)
{
	assert_int_equal(parse(parser, text), -1);
	assert_int_equal(err.status, STATUS_USAGE);
	assert_string_equal(err.text, message);
}

static void assert_words(const struct strv *list, const char *wanted)
{
	auto_free char *joined = strv_join(list);

	assert_string_equal(joined, wanted);
}

static void every_spelling_gives_the_value(void **state)
{
	static const char *const spellings[] = { "--output d", "--output=d", "-o d",
						 "-od",	       "-nqod",	     "-no d" };

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		assert_int_equal(parse(&all, spellings[i]), 0);
		assert_string_equal(options.output, "d");
		assert_true(strv_contains(&line.given, "output") && !line.words.count);
	}
	assert_int_equal(parse(&all, "-o -- --ru=9 --output-prefix= --unlisted"), 0);
	assert_string_equal(options.output, "--");
	assert_string_equal(options.prefix, "");
	assert_true(options.runs == 9 && options.secret && !line.rest);
	assert_int_equal(parse(&all, ""), 0);
}

static void words_stand_between_flags_and_two_dashes_end_them(void **state)
{
	assert_int_equal(parse(&all, "a -n - --set x=1 b -- -q c"), 0);
	assert_words(&line.words, "a - b");
	assert_words(&line.given, "native set");
	assert_string_equal(line.rest[0], "-q");
	assert_false(options.quiet);
	assert_int_equal(parse(&all, "--"), 0);
	assert_true(line.rest && !*line.rest);
}

static void mistakes_are_named(void **state)
{
	assert_refused(&all, "--bogus=1", "unknown flag --bogus");
	assert_refused(&all, "-nx", "unknown flag -x");
	assert_refused(&all, "-n-", "unknown flag --");
	assert_refused(&all, "--out d", "--out could mean --output, --output-prefix");
	assert_refused(&all, "-o", "--output needs a value: DIR");
	assert_refused(&all, "--output=", "--output needs a value: DIR");
	assert_refused(&all, "--set ''", "--set needs a value: KEY=VALUE");
	assert_refused(&all, "--native=1", "--native takes no value");
	assert_int_equal(parse(&all, "--runs 10"), -1);
	assert_contains(err.text, "--runs: ");
}

static void a_flag_repeats_only_where_it_may(void **state)
{
	assert_refused(&all, "-o a --output b", "--output is given twice; keep one");
	assert_refused(&all, "--kernel a --k b", "--kernel is given twice; keep one");
	assert_int_equal(parse(&all, "-nn --set a --set b"), 0);
	assert_words(&options.overrides, "a b");
	assert_int_equal(
		parse(&(struct flag_parser){ flags, "ab", "kernel... set" }, "--k a --k b"), 0);
	assert_words(&options.kernels, "a b");
	assert_int_equal(parse(&(struct flag_parser){ flags, .last_wins = true }, "-oa -ob"), 0);
	assert_string_equal(options.output, "b");
}

static void a_command_takes_only_its_own_flags(void **state)
{
	const struct flag_parser list = { flags, "list", " quiet  output-prefix" };

	assert_refused(&list, "--native", "list takes no --native");
	assert_refused(&list, "--nat", "list takes no --native");
	assert_refused(&list, "--output d", "list takes no --output");
	assert_int_equal(parse(&list, "--out p -qh"), 0);
	assert_string_equal(options.prefix, "p");
	assert_true(flags_takes(&list, "help") && !flags_takes(&list, "set"));
	assert_false(flags_takes(&all, "bogus"));
}

static void a_newer_flag_takes_no_abbreviation_away(void **state)
{
	assert_int_equal(parse(&all, "--se a --see"), 0);
	assert_words(&line.given, "set seed");
}

static void a_table_has_any_number_of_flags(void **state)
{
	auto_command_line struct command_line many_line = {};
	struct flag many[MANY + 1] = {};
	const struct flag_parser parser = { many };
	auto_strv struct strv words = {};
	uint64_t values[MANY] = {};
	char names[MANY][16];

	for (size_t i = 0; i < MANY; i++) {
		snprintf(names[i], sizeof(names[i]), "f%zu", i);
		many[i] =
			(struct flag){ names[i], 0,   "N", "", flag_set_count, i * sizeof(*values),
				       0,	 MANY };
		strv_addf(&words, "--f%zu=%zu", i, i + 1);
	}
	strv_add(&words, "--f199=1");
	assert_int_equal(flags_parse(&parser, words.items, values, &many_line, &err), -1);
	assert_string_equal(err.text, "--f199 is given twice; keep one");
	for (size_t i = 0; i < MANY; i++)
		assert_int_equal(values[i], i + 1);
}

static void the_help_lists_what_the_command_takes(void **state)
{
	const struct flag_parser run = { flags, "run", "output set unlisted" };
	FILE *real = stdout;
	char help[512] = "";

	stdout = fmemopen(help, sizeof(help), "w");
	flags_print_help(&run, 16, false);
	fclose(stdout);
	stdout = real;
	assert_string_equal(help, "  -o, --output DIR  a folder\n"
				  "\nMore:\n"
				  "  --set KEY=VALUE   a key\n"
				  "  -h, --help        print this\n");
}

static void replacing_a_flag_leaves_the_rest_as_typed(void **state)
{
	static const char *const cases[][3] = {
		{ "output", "", "new" },
		{ "output", "w -oa -o b --output c --output=d --ru 3", "w --ru 3 new" },
		{ "output", "-nqo a -noa", "-nq -n new" },
		{ "quiet", "-nqo a -qoq --q", "-no a -oq new" },
		{ "quiet", "--set -q --bogus -xq", "--set -q --bogus -xq new" },
		{ "quiet", "-q w -- -q", "w new -- -q" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		auto_strv struct strv words = {};

		strv_split(&words, cases[i][1], &err);
		flags_replace(&all, &words, cases[i][0], (const char *[]){ "new", NULL });
		assert_words(&words, cases[i][2]);
	}
}

RUN_TESTS(T(every_spelling_gives_the_value), T(words_stand_between_flags_and_two_dashes_end_them),
	  T(mistakes_are_named), T(a_flag_repeats_only_where_it_may),
	  T(a_command_takes_only_its_own_flags), T(a_newer_flag_takes_no_abbreviation_away),
	  T(a_table_has_any_number_of_flags), T(the_help_lists_what_the_command_takes),
	  T(replacing_a_flag_leaves_the_rest_as_typed))
