// SPDX-License-Identifier: MIT
/* Sums up a coverage in a few lines. */
#include "report/lines/lines.h"
#include "report/wrap.h"

/* The page must fit on a screen. FILE_MARKED has the rest. */
#define MOST_RANGES 10
#define MOST_GROUPS 7
#define MOST_MACROS 2

/* The lines with one fate, as "mm/age.c:3-5,9, mm/evict.c:7". */
struct group {
	char *title;
	struct text places;
	size_t ranges, unnamed, range_end;
	const struct covered_file *file; /* of the last range */
	size_t rank;			 /* of its last line, among all those that are code */
};

static char *fate_of(const struct covered_line *line, const struct covered_line *anywhere)
{
	static const char *const words[LINE_STATES] = {
		[LINE_ABSENT] = "not in this kernel",
		[LINE_NEVER_RAN] = "never ran",
		[LINE_UNKNOWN] = "not measured",
		[LINE_RAN] = "went only one way",
	};

	if (line->state == LINE_RAN && !line_went_one_way(line))
		return NULL;
	if (line->state == LINE_ABSENT && anywhere && anywhere->state > LINE_ABSENT)
		return xstrdup("only in another architecture's kernel");
	if (line->state != LINE_RAN && anywhere && anywhere->state == LINE_RAN)
		return xstrdup("ran only on another architecture");
	return line->advice ? xasprintf("%s (%s)", words[line->state], line->advice) :
			      xstrdup(words[line->state]);
}

/* A range spans comments and braces, but no line of code with another fate. */
static void add_place(struct group *group, const struct covered_file *file, size_t index,
		      size_t rank, bool adjoins)
{
	size_t number = file->lines.items[index]->number;
	bool same_file = group->file == file;

	if (same_file && adjoins && group->rank + 1 == rank && !group->unnamed) {
		group->places.length = group->range_end;
		text_addf(&group->places, "-%zu", number);
	} else if (group->ranges++ < MOST_RANGES) {
		if (!same_file)
			text_addf(&group->places, "%s%s", group->file ? ", " : "", file->name);
		text_addf(&group->places, "%c%zu", same_file ? ',' : ':', number);
		group->range_end = group->places.length;
	} else {
		group->unnamed++;
	}
	group->file = file;
	group->rank = rank;
}

typedef LIST_OF(struct group) group_list;

static void sort_lines(group_list *groups, const struct covered_file *file, enum line_state state,
		       const struct coverage *all)
{
	bool adjoins = false;
	size_t rank = 0;

	for (size_t i = 0; i < file->lines.count; i++) {
		const struct covered_line *line = file->lines.items[i];
		auto_free char *fate = NULL;

		adjoins &= i && file->lines.items[i - 1]->number + 1 == line->number;
		if (!line->state)
			continue;
		fate = fate_of(line, coverage_find(all, file->name, line->number));
		if (fate && line->state == state)
			add_place(list_get(groups, fate), file, i, rank, adjoins);
		rank++;
		adjoins = true;
	}
}

static void add_groups(struct text *out, const struct coverage *coverage,
		       const struct coverage *all)
{
	static const enum line_state order[] = { LINE_NEVER_RAN, LINE_ABSENT, LINE_RAN,
						 LINE_UNKNOWN };
	group_list groups = {};
	size_t shown = 0;

	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		list_for_each(file, &coverage->files)
			sort_lines(&groups, file, order[i], all);
	list_for_each(group, &groups) {
		if (group->unnamed)
			text_addf(&group->places, ", and %zu more", group->unnamed);
		if (shown++ < MOST_GROUPS)
			wrap_prose(out, "  ", "%s: %s", group->title, group->places.data);
		text_free(&group->places);
		free(group->title);
	}
	if (shown > MOST_GROUPS)
		text_addf(out, "  " FILE_MARKED " has the rest.\n");
	list_free(&groups);
}

/* Only those of which some uses ran and some did not. */
static void add_macros(struct text *out, const struct coverage *coverage)
{
	size_t shown = 0;

	list_for_each(file, &coverage->files)
		list_for_each(line, &file->lines)
			if (line->uses && line->runs && strchr(line->uses, ';') &&
			    shown++ < MOST_MACROS)
				wrap_prose(out, "  ", "%s %.*s", line->function,
					   (int)strcspn(line->uses, ";"), line->uses);
}

void lines_summary(struct text *out, const char *arch, const struct coverage *coverage,
		   const struct coverage *all)
{
	const struct line_tally tally = coverage_tally(coverage);

	if (!tally.all)
		return;
	if (coverage->missing && tally.in_state[LINE_UNKNOWN] && !tally.in_state[LINE_RAN]) {
		wrap_prose(out, "", "Changed lines on %s: the coverage is missing, as %s", arch,
			   coverage->missing);
		return;
	}
	text_addf(out, "Changed lines on %s: %s%zu of %zu ran\n", arch,
		  tally.in_state[LINE_UNKNOWN] ? "at least " : "", tally.in_state[LINE_RAN],
		  tally.all);
	if (coverage->missing && tally.in_state[LINE_UNKNOWN])
		wrap_prose(out, "  ", "some counts are missing, as %s", coverage->missing);
	add_groups(out, coverage, all);
	add_macros(out, coverage);
}

static void add_share(struct text *out, const char *name, const struct line_tally *tally)
{
	size_t ran = tally->in_state[LINE_RAN], unknown = tally->in_state[LINE_UNKNOWN];

	text_addf(out, "%s: ", name);
	if (unknown < tally->all)
		text_addf(out, "%zu of %zu lines ran (%zu%%)", ran, tally->all - unknown,
			  100 * ran / (tally->all - unknown));
	if (unknown)
		text_addf(out, "%s%zu could not be measured", unknown < tally->all ? ", and " : "",
			  unknown);
	if (tally->one_way)
		text_addf(out, "; %zu condition%s went only one way", tally->one_way,
			  plural(tally->one_way));
	text_addf(out, "\n");
}

static void add_idle_functions(struct text *out, const struct covered_file *file)
{
	auto_text struct text names = {};
	const char *last = "";
	size_t count = 0;

	list_for_each(line, &file->lines) {
		if (!line->state || !line->function || streq(line->function, last))
			continue;
		last = line->function;
		if (line->state == LINE_NEVER_RAN && count++ < MOST_RANGES)
			text_addf(&names, "%s%s", names.length ? ", " : "", last);
	}
	if (count > MOST_RANGES)
		text_addf(&names, ", and %zu more", count - MOST_RANGES);
	if (count)
		wrap_prose(out, "    ", "never called: %s", names.data);
}

char *lines_by_file(const struct coverage *coverage)
{
	const struct line_tally all = coverage_tally(coverage);
	struct text out = {};

	if (coverage->missing)
		text_addf(&out, "coverage: %s missing, as %s\n",
			  all.in_state[LINE_RAN] ? "partly" : "it is", coverage->missing);
	if (coverage->missing && !all.in_state[LINE_RAN])
		return text_steal(&out);
	if (!all.all)
		return xstrdup("coverage: this kernel has no code for those functions\n");
	add_share(&out, "coverage", &all);
	list_for_each(file, &coverage->files) {
		auto_free char *name = xasprintf("  %s", file->name);
		struct line_tally tally = {};

		list_for_each(line, &file->lines)
			tally_add(&tally, line);
		if (tally.all)
			add_share(&out, name, &tally);
		add_idle_functions(&out, file);
	}
	return text_steal(&out);
}
