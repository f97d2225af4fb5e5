// SPDX-License-Identifier: MIT
/*
 * gcov counts a statement on only some of its lines, a macro where it is used, and some statements
 * not at all. Where that leaves a doubt, a line is unknown, and never taken to have run.
 */
#include "coverage/line-judge.h"

#include "coverage/conditions.h"

#define MOST_USES_NAMED 8

/* The line's own record, or else the nearest in its statement, and rather one before it. */
static const struct line_count *find_count(const struct source_file *file, size_t number)
{
	const struct source_line *line = &file->outline.lines[number];

	for (size_t i = number; i >= line->first && i; i--)
		if (file->counts[i].has_code)
			return &file->counts[i];
	for (size_t i = number; i <= line->last; i++)
		if (file->counts[i].has_code)
			return &file->counts[i];
	return NULL;
}

/* A break is only an edge, from the statement or the test before it. Returns whether that tells. */
static bool count_break(const struct source_file *file, size_t number, uint64_t *runs)
{
	const struct source_line *own = &file->outline.lines[number], *before = own - 1;
	const struct line_count *count;
	auto_free char *text = NULL;

	while (before->last && is_blank(before))
		before--;
	count = before->kind == KIND_STATEMENT ? find_count(file, before->last) : NULL;
	if (!count || !starts_with_word(skip_blanks(own->text), "break"))
		return false;
	text = outline_join(&file->outline, before->first, before->last);
	if (indent_of(&file->outline.lines[before->first]) == indent_of(own) && !count_tests(text))
		*runs = count->runs;
	else if (has_word(text, "if") && !strchr(text, ';') && count->ways)
		*runs = count->jumps;
	else
		return false;
	return true;
}

bool line_is_left_out(const struct source_file *file, size_t number)
{
	const struct source_line *lines = file->outline.lines;
	size_t guard = lines[number].guard;

	for (size_t i = guard + 1; guard && i <= file->outline.count && lines[i].guard >= guard;
	     i++)
		if (lines[i].guard == guard && file->counts[i].is_live)
			return false;
	return guard && file->is_counted;
}

static const char *why_uncounted(const struct source_file *file, const struct source_line *line)
{
	if (is_assembly(file->name))
		return "gcov cannot count assembly";
	if (!file->is_counted)
		return "the kernel allows no counters in this file";
	return line->owner && line->owner->uncounted ? "noinstr code has no counters" : NULL;
}

static uint64_t count_statement(const struct source_file *file, const struct source_line *line)
{
	uint64_t most = 0;

	for (size_t i = line->first; i <= line->last; i++)
		most = MAX(most, file->counts[i].runs);
	return most;
}

static void judge_count(struct covered_line *line, const struct source_file *file)
{
	const struct source_line *text = &file->outline.lines[line->number];
	const struct line_count *count = find_count(file, line->number);
	uint64_t whole = count_statement(file, text);
	bool optional = text->kind < KIND_STATEMENT;

	if (count)
		line->runs = count->runs;
	if (count || (optional && count_break(file, line->number, &line->runs)))
		line->state = line->runs ? LINE_RAN : LINE_NEVER_RAN;
	else
		line->state = optional ? LINE_NOT_CODE : LINE_ABSENT;
	if (text->kind != KIND_STATEMENT || !whole)
		return;
	line->state = state_of_part(file, line->number, line->state);
	line->runs = line->state == LINE_RAN ? line->runs ?: whole : 0;
	if (line->state == LINE_RAN)
		line->ways = statement_ways(file, line->number);
	if (line->state == LINE_UNKNOWN)
		replace_string(&line->advice, "gcov cannot tell these operands apart");
}

void judge_line(struct covered_line *line, const struct source_file *file)
{
	const struct source_line *text = &file->outline.lines[line->number];
	const char *why = why_uncounted(file, text);

	if (text->kind == KIND_NONE)
		return;
	if (!why) {
		judge_count(line, file);
	} else if (text->kind >= KIND_STATEMENT) {
		line->state = LINE_UNKNOWN;
		replace_string(&line->advice, why);
	}
}

/* @is_behind_test says that the macro may run without the line of it that is asked about. */
static struct covered_line judge_use(const struct use *use, bool is_behind_test)
{
	struct covered_line at = { use->line };

	/* No object needs that function. */
	if (has_suffix(use->file->name, ".h") && !use->file->is_counted)
		at.state = LINE_ABSENT;
	else
		judge_line(&at, use->file);
	if (at.state == LINE_RAN && (is_behind_test || use->is_behind_test) &&
	    !statement_ran_whole(use->file, use->line)) {
		at.state = LINE_UNKNOWN;
		at.advice = xstrdup("gcov cannot tell a macro's branches apart");
	}
	return at;
}

static void add_use(struct covered_line *line, const struct use *use, bool has_test,
		    bool is_behind_test)
{
	struct covered_line at = judge_use(use, is_behind_test);
	struct ways ways = statement_branches(use->file, use->line);

	if (at.state == LINE_RAN && has_test)
		ways_merge(&line->ways, &ways);
	if (at.state > line->state) {
		line->state = at.state;
		replace_string(&line->advice, at.advice);
	}
	line->runs += at.state == LINE_RAN ? at.runs : 0;
	free(at.advice);
}

void judge_macro_line(struct covered_line *line, const struct source_file *file,
		      const struct users *users)
{
	const struct source_line *text = &file->outline.lines[line->number];
	auto_free char *before = outline_join(&file->outline, text->first, line->number - 1);

	list_for_each(use, &users->uses)
		add_use(line, use, count_tests(text->text), count_tests(before));
	/* What only sizes or fills some data is no code. */
	if (!line->state && text->owner->has_parameters && !users->outside_functions)
		line->state = LINE_ABSENT;
	if (line->state && line->state != LINE_RAN && users->cut_short) {
		line->state = LINE_UNKNOWN;
		replace_string(&line->advice, "the macro has too many uses to follow");
	}
}

char *describe_uses(const struct users *users)
{
	auto_text struct text places = {};
	size_t ran = 0, never = 0;

	list_for_each(use, &users->uses) {
		struct covered_line at = judge_use(use, false);

		free(at.advice);
		ran += at.state == LINE_RAN;
		if (at.state == LINE_NEVER_RAN && never++ < MOST_USES_NAMED)
			text_addf(&places, "%s%s:%zu", never > 1 ? ", " : "; not at ",
				  use->file->name, use->line);
	}
	if (never > MOST_USES_NAMED)
		text_addf(&places, " and %zu more", never - MOST_USES_NAMED);
	return ran + never ? xasprintf("ran at %zu of %zu use%s%s", ran, ran + never,
				       plural(ran + never), text_str(&places)) :
			     NULL;
}
