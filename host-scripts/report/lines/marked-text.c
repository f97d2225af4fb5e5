// SPDX-License-Identifier: MIT
/* Writes source text with a mark beside each line that counts. */
#include "coverage/diff.h"
#include "report/lines/lines.h"
#include "report/words.h"

#define COLUMN 9
#define BAR " | "
#define LEGEND                                                                        \
	"ran      The line ran.\n"                                                    \
	"one way  It ran, but its condition, or a part of that, went only one way.\n" \
	"NEVER    It never ran.\n"                                                    \
	"NO CODE  It never ran, since this kernel has no code for it.\n"              \
	"?        It could not be measured.\n"

static const char *mark_of(const struct covered_line *line)
{
	static const char *const marks[LINE_STATES] = { "", "NO CODE", "NEVER", "?", "ran" };

	return !line ? "" : line_went_one_way(line) ? "one way" : marks[line->state];
}

/* A note goes under the first of the lines that share it. @last is the one before, or NULL. */
static void add_notes(struct text *out, int indent, const struct covered_line *line,
		      const char **last)
{
	if (line->uses)
		text_addf(out, "%*s^ %s %s\n", indent, "", line->function, line->uses);
	if (line->advice && !streq(line->advice, *last ?: ""))
		text_addf(out, "%*s^ %s\n", indent, "", line->advice);
	*last = line->advice;
}

static void add_diff_line(struct text *out, const struct series_result *result,
			  const struct diff_walk *walk, const char **last_advice)
{
	bool is_new = walk->new_file && (walk->sign == '+' || walk->sign == ' ');
	const char *file = is_new ? walk->new_file : "";
	const struct covered_line *line = coverage_find(&result->coverage, file, walk->new_line);

	list_for_each(arch, &result->arches) {
		bool lost = line && !arch->coverage.files.count;

		text_addf(out, "%-*s", COLUMN,
			  lost ? "?" :
				 mark_of(coverage_find(&arch->coverage, file, walk->new_line)));
	}
	text_addf(out, "%5.zu" BAR "%s\n", is_new ? walk->new_line : 0, walk->text);
	if (line)
		add_notes(out, (int)(COLUMN * result->arches.count + 8), line, last_advice);
}

char *lines_marked_diff(const struct series_result *result)
{
	const char *last_advice = NULL;
	struct text out = {};

	text_addf(&out,
		  LEGEND "A line without a mark is no code. Where code was only deleted, the\n"
			 "statement that is now in its place has the mark.\n\n");
	list_for_each(arch, &result->arches)
		text_addf(&out, "%-*s", COLUMN, arch->name);
	text_addf(&out, " line\n");
	for_each_diff_line(walk, result->diff) {
		if (walk.sign || !skip_prefix(walk.text, "index "))
			add_diff_line(&out, result, &walk, &last_advice);
		last_advice = walk.sign ? last_advice : NULL;
	}
	return make_printable(text_steal(&out));
}

static void add_function(struct text *out, const struct coverage *coverage, const char *file,
			 const struct definition *function, const char *text)
{
	auto_text struct text lines = {};
	const char *last_advice = NULL;
	struct line_tally tally = {};

	for (size_t i = function->first; i <= function->last; i++, text = next_line(text)) {
		const struct covered_line *line = coverage_find(coverage, file, i);

		text_addf(&lines, "%-*s%5zu" BAR "%.*s\n", COLUMN, mark_of(line), i,
			  (int)strcspn(text, "\n"), text);
		if (line) {
			add_notes(&lines, COLUMN + 8, line, &last_advice);
			tally_add(&tally, line);
		}
	}
	if (tally.all > tally.in_state[LINE_UNKNOWN])
		text_addf(out, "\n%s:%s: %zu of %zu lines ran\n%s", file, function->name,
			  tally.in_state[LINE_RAN], tally.all, lines.data);
	else if (tally.all)
		text_addf(out, "\n%s:%s: not measured\n%s", file, function->name, lines.data);
}

char *lines_marked_source(const struct coverage *coverage, const struct sources *sources)
{
	struct text out = {};

	text_addf(&out, LEGEND);
	list_for_each(covered, &coverage->files) {
		const struct source_file *file = sources_find(sources, covered->name);
		const char *text = file->text;
		size_t number = 1;

		list_for_each(function, &file->outline.definitions) {
			if (function->is_macro)
				continue;
			for (; number < function->first; number++)
				text = next_line(text);
			add_function(&out, coverage, file->name, function, text);
		}
	}
	return make_printable(text_steal(&out));
}

/* By the best of its marks, as the headline counts it. */
static const char *class_of(const char *line)
{
	static const char *const classes[][2] = {
		{ "ran ", "ran" },    { "one way", "doubt" }, { "? ", "doubt" },
		{ "NEVER", "never" }, { "NO CODE", "never" },
	};
	const char *bar = strstr(line, BAR);

	for (size_t i = 0; bar && i < ARRAY_SIZE(classes); i++)
		if (memmem(line, bar - line, classes[i][0], strlen(classes[i][0])))
			return classes[i][1];
	return NULL;
}

void lines_marked_to_html(struct text *out, const char *marked)
{
	text_addf(out, "<pre>");
	for_each_line(at, marked) {
		auto_free char *line = xasprintf("%.*s", (int)strcspn(at, "\n"), at);
		const char *class = class_of(line);

		if (class)
			text_addf(out, "<span class=\"%s\">", class);
		add_markup(out, "", line, class ? "</span>\n" : "\n");
	}
	text_addf(out, "</pre>\n");
}
