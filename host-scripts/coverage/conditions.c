// SPDX-License-Identifier: MIT
/* gcov gives each test two branches, on some line of its statement and in no certain order. */
#include "coverage/conditions.h"

#include <limits.h>

static size_t count_in(const char *text, const char *part)
{
	size_t count = 0;

	for (const char *at = text; (at = strstr(at, part)); at += strlen(part))
		count++;
	return count;
}

size_t count_tests(const char *text)
{
	size_t loops =
		has_word(text, "for") + (has_word(text, "while") && !strstr(text, "while (0)"));

	return count_in(text, "&&") + count_in(text, "||") + count_in(text, "?") + loops +
	       has_word(text, "if") + has_word(text, "switch");
}

struct ways statement_branches(const struct source_file *file, size_t number)
{
	const struct source_line *line = &file->outline.lines[number];
	struct ways all = {};

	for (size_t i = line->first; i <= line->last; i++) {
		const struct ways *ways = file->counts[i].ways;

		if (ways && all.count + ways->count > MOST_WAYS)
			all.count = 0;
		for (size_t j = 0; ways && j < ways->count; j++)
			all.taken[all.count++] = ways->taken[j];
	}
	return all;
}

/* A switch went one way if all its runs took the busiest. */
static struct ways busiest_and_rest(const struct ways *all)
{
	struct ways two = { 2 };

	for (size_t i = 0; i < all->count; i++) {
		two.taken[0] = MAX(two.taken[0], all->taken[i]);
		two.taken[1] += all->taken[i];
	}
	two.taken[1] -= two.taken[0];
	return two;
}

/* Macros such as test_bit() add branches, and then only the last is taken for the author's. */
struct ways statement_ways(const struct source_file *file, size_t number)
{
	const struct source_line *line = &file->outline.lines[number];
	auto_free char *text = outline_join(&file->outline, line->first, line->last);
	struct ways all = statement_branches(file, number);
	size_t tests = count_tests(text);

	if (!tests || all.count < 2)
		return (struct ways){};
	if (has_word(text, "switch"))
		return busiest_and_rest(&all);
	if (all.count == 2 * tests)
		return all;
	return (struct ways){ 2, { all.taken[all.count - 2], all.taken[all.count - 1] } };
}

bool statement_ran_whole(const struct source_file *file, size_t number)
{
	const struct source_line *line = &file->outline.lines[number];

	for (size_t i = line->first; i <= line->last; i++)
		if (file->counts[i].has_code && !file->counts[i].ran_whole)
			return false;
	return true;
}

static bool is_test(const char *at)
{
	return *at == '?' || skip_prefix(at, "&&") || skip_prefix(at, "||");
}

/* Whether what follows @text is evaluated only if one of the tests in it says so. */
static bool ends_behind_test(const char *text)
{
	int depth = 0, tested = INT_MAX;

	for (const char *at = text; *at; at++) {
		depth += (*at == '(') - (*at == ')');
		if (is_test(at))
			tested = MIN(tested, depth);
		else if (depth < tested || (depth == tested && strchr(",;", *at)))
			tested = INT_MAX;
	}
	return tested != INT_MAX;
}

/* Whether @text goes on past the parenthesis of an if or a loop. */
static bool has_whole_header(const char *text)
{
	int depth = 0, opened = INT_MIN;

	for (const char *at = text; *at; at += word_length(at) ?: 1) {
		if (starts_with_word(at, "if") || starts_with_word(at, "for") ||
		    starts_with_word(at, "while") || starts_with_word(at, "switch"))
			opened = depth;
		depth += (*at == '(') - (*at == ')');
		if (*at == ')' && depth == opened)
			return true;
	}
	return false;
}

bool word_is_behind_test(const struct outline *outline, size_t number, const char *word)
{
	const struct source_line *line = &outline->lines[number];
	auto_free char *above = outline_join(outline, line->first, number - 1), *before = NULL;
	const char *at = line->text;

	while (*at && !starts_with_word(at, word))
		at += word_length(at) ?: 1;
	before = xasprintf("%s%.*s", above, (int)(at - line->text), line->text);
	return ends_behind_test(before) || has_whole_header(before);
}

/* In a chain such as "a && b && c", the operands that were never tested are the last. */
enum line_state state_of_part(const struct source_file *file, size_t number,
			      enum line_state counted)
{
	const struct source_line *line = &file->outline.lines[number];
	auto_free char *all = outline_join(&file->outline, line->first, line->last);
	auto_free char *above = outline_join(&file->outline, line->first, number - 1);
	const char *own = skip_blanks(line->text);
	auto_free char *before = xasprintf("%s%.*s", above, is_test(own) ? 2 : 0, own);
	size_t ands = count_in(all, "&&"), ors = count_in(all, "||"), tested = 0;
	struct ways ways = statement_branches(file, number);

	if (number == line->first || statement_ran_whole(file, number))
		return LINE_RAN;
	if (!ends_behind_test(before))
		return counted;
	for (size_t i = 0; i + 1 < ways.count; i += 2)
		tested += ways.taken[i] || ways.taken[i + 1];
	if (!strchr(all, '?') && !(ands && ors) && ways.count == 2 * (ands + ors + 1))
		return count_in(before, ands ? "&&" : "||") < tested ? LINE_RAN : LINE_NEVER_RAN;
	if (counted == LINE_RAN && (strchr(all, '?') || !tested || 2 * tested < ways.count))
		return LINE_UNKNOWN;
	return counted;
}
