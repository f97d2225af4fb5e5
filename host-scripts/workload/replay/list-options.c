// SPDX-License-Identifier: MIT
/* Parses the line of a phase that replays a list. */
#include <stdio.h>

#include "common/flags.h"
#include "common/units.h"
#include "workload/replay/access-list.h"

#define AT(member) offsetof(struct list_options, member)
#define INTO(member) FLAG_INTO(struct list_options, member)
#define LARGEST_FOLIO 8192
#define FOR_ALL "pages folio count rounds warm-up seed writes"

static int set_real(const struct flag *flag, const char *text, void *field, struct error *err)
{
	return parse_real(text, (double)flag->min, (double)flag->max, field, err);
}

static const struct flag flags[] = {
	{ "pages", 0, "N", "", INTO(pages), 2, MAX_LIST_PAGES },
	{ "folio", 0, "PAGES", "", INTO(folio), 1, LARGEST_FOLIO },
	{ "count", 0, "N", "", INTO(count), 1, MAX_ACCESSES },
	{ "rounds", 0, "N", "", INTO(rounds), 1, MAX_ACCESSES },
	{ "warm-up", 0, "N", "", INTO(warm_up), 0, MAX_ACCESSES },
	{ "seed", 0, "N", "", INTO(seed), 0, INT32_MAX },
	{ "writes", 0, "PERCENT", "", set_real, AT(writes), 0, 100 },
	{ "hot-pages", 0, "PERCENT", "", set_real, AT(hot_pages), 0, 100 },
	{ "hot-reads", 0, "PERCENT", "", set_real, AT(hot_reads), 0, 100 },
	{ "zipf-exp", 0, "S", "", set_real, AT(zipf_exponent), 0, 5 },
	{ "move", 0, "N", "", INTO(move), 1, MAX_ACCESSES },
	{},
};

static const struct {
	const char *name, *takes;
} patterns[PATTERNS] = {
	[PATTERN_UNIFORM] = { "uniform", FOR_ALL },
	[PATTERN_HOT] = { "hot", FOR_ALL " hot-pages hot-reads" },
	[PATTERN_ZIPF] = { "zipf", FOR_ALL " hot-pages zipf-exp" },
	[PATTERN_GAUSSIAN] = { "gaussian", FOR_ALL " hot-pages" },
	[PATTERN_SCAN] = { "scan", FOR_ALL " hot-pages hot-reads" },
	[PATTERN_LOOP] = { "loop", FOR_ALL },
	[PATTERN_MOVING] = { "moving", FOR_ALL " hot-pages hot-reads move" },
	[PATTERN_IDLE] = { "idle", "pages folio" },
	[PATTERN_TRACE] = { "trace", "folio warm-up seed writes hot-pages" },
};

enum pattern pattern_by_name(const char *word)
{
	enum pattern pattern = 0;

	while (pattern < PATTERNS && strcasecmp(word, patterns[pattern].name) != 0)
		pattern++;
	return pattern;
}

static int take_words(struct list_options *options, const struct command_line *line,
		      const char *second, struct error *err)
{
	bool is_trace = options->pattern == PATTERN_TRACE;

	if (line->rest || line->words.count != is_trace)
		return error_usage(err, is_trace ? "give one file, as in: trace pages.csv" :
						   "give one pattern, as in: hot --count 5000");
	if (is_trace && !streq(line->words.items[0], second))
		return error_usage(err, "give the file before the flags, as in: trace pages.csv");
	if (is_trace && snprintf(options->trace, sizeof(options->trace), "%s",
				 line->words.items[0]) >= (int)sizeof(options->trace))
		return error_usage(err, "the trace's path is too long");
	return 0;
}

int list_options_parse(struct list_options *options, char *const *args, struct error *err)
{
	auto_command_line struct command_line line = {};
	enum pattern pattern = pattern_by_name(*args ?: "");
	auto_free char *hint = NULL;
	struct flag_parser parser = { flags };

	if (pattern == PATTERNS)
		return error_usage(err, "start with a pattern: " PATTERN_NAMES);
	*options =
		(struct list_options){ pattern,		.folio = 1,	 .warm_up = USUAL_WARM_UP,
				       .hot_pages = 25, .hot_reads = 90, .zipf_exponent = 1 };
	parser.command = patterns[pattern].name;
	parser.only = patterns[pattern].takes;
	parser.hint = hint = xasprintf(" (%s takes these: %s)", parser.command, parser.only);
	if (flags_parse(&parser, args + 1, options, &line, err) ||
	    take_words(options, &line, args[1], err))
		return -1;
	if (options->count && options->rounds)
		return error_usage(err,
				   "--count and --rounds each say how long the list is; keep one");
	if (options->folio & (options->folio - 1))
		return error_usage(err, "--folio must be a power of two, such as 4 or 16");
	return 0;
}
