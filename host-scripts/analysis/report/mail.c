// SPDX-License-Identifier: MIT
/*
 * In the sections of the published POWER9 mail. Widths are in bytes, which errs on the safe side.
 */
#include <math.h>
#include <stdio.h>

#include "analysis/os-tables.h"
#include "analysis/report/report.h"
#include "analysis/report/setup.h"
#include "analysis/report/words.h"

#define WIDTH 72
#define NAME_WIDTH 26

/* Where a line ends: at a blank, or else within a word and perhaps within that quote. */
struct line_end {
	size_t length;
	bool at_blank;
	char quote;
};

static struct line_end find_end(const char *text, size_t room, char quote, bool command)
{
	struct line_end end = {};

	for (size_t i = 0; i <= room; i++) {
		if (i && text[i] == ' ' && !quote)
			end = (struct line_end){ i, true };
		else if (!end.at_blank && ((text[i] & 0xc0) != 0x80 || end.length + 4 < i))
			end = (struct line_end){ i, false, quote };
		if (command && strchr("'\"", text[i]) && (!quote || quote == text[i]))
			quote = (char)(quote ? 0 : text[i]);
	}
	return end;
}

/* A command goes on after a backslash, and still works when it is pasted. */
static void add_wrapped(struct text *out, const char *line, bool command)
{
	auto_free char *flat = xstrdup(line);
	const char *at = flat, *indent = "";
	char quote[2] = "";

	for (char *blank = flat; (blank = strpbrk(blank, "\t\n"));)
		*blank = ' ';
	while (strlen(indent) + strlen(quote) + strnlen(at, WIDTH + 1) > WIDTH) {
		struct line_end end =
			find_end(at, WIDTH - strlen(indent) - strlen(quote) - 2, *quote, command);

		text_addf(out, "%s%s%.*s", indent, quote, (int)end.length, at);
		*quote = end.quote;
		text_addf(out, "%s%s\n", quote, !command ? "" : end.at_blank ? " \\" : "\\");
		at += end.length + end.at_blank;
		indent = end.at_blank || !command ? "  " : "";
	}
	text_addf(out, "%s%s%s\n", indent, quote, at);
}

static void add_heading(struct text *out, const char *title)
{
	text_addf(out, "%s%s\n%.*s\n", out->length ? "\n" : "", title, (int)strlen(title),
		  "==========");
}

static void add_section(struct text *out, const struct comparison *comparison, const char *title,
			void (*list)(const struct comparison *, struct strv *))
{
	auto_strv struct strv lines = {};

	list(comparison, &lines);
	add_heading(out, title);
	for (size_t i = 0; i < lines.count; i++)
		add_wrapped(out, lines.items[i], list == setup_procedure);
	if (!lines.count)
		text_addf(out, "%s\n", list == setup_notes ? "None." : "The samples do not say.");
}

static void add_prose(struct text *out, const char *first, const char *second)
{
	auto_free char *line = xasprintf("%s%s", first, second);

	add_wrapped(out, line, false);
}

/* A name that is too long for its column gets a line to itself. */
static void add_name(struct text *out, const struct row *row)
{
	auto_free char *name = xasprintf("%s%s%s%s", row->metric, *row->unit ? " (" : "", row->unit,
					 *row->unit ? ")" : "");
	bool fits = strlen(name) <= NAME_WIDTH;

	if (!fits)
		add_wrapped(out, name, false);
	text_addf(out, "%-*s", NAME_WIDTH, fits ? name : "");
}

static struct formatted mean_of(const struct side *side)
{
	return words_number(side->about.count ? side->about.mean : NAN);
}

/* With a single label, @after is 0. */
static void add_table(struct text *out, const struct comparison *comparison, size_t after)
{
	const char *sweep = "";

	add_prose(out, after ? "Before: " : "", comparison->labels.items[0]);
	if (after) {
		add_prose(out, "After:  ", comparison->labels.items[after]);
		text_addf(out, "\n%*s %11s %11s %10s Verdict\n", NAME_WIDTH, "", "Before", "After",
			  "Change");
	}
	for_each_row(row, comparison) {
		if (!row_is_headline(comparison, row))
			continue;
		if (!streq(sweep, row->sweep))
			add_prose(out, row->sweep, ":");
		sweep = row->sweep;
		add_name(out, row);
		text_addf(out, " %11s", mean_of(row->sides).s);
		if (after)
			text_addf(out, " %11s %10s %s\n", mean_of(&row->sides[after]).s,
				  words_percent(row->sides[after].mean_change).s,
				  words_verdict(row, after));
		else
			text_addf(out, "%s\n", row->emulated ? " emulated" : "");
	}
}

static void add_findings(struct text *out, const struct comparison *comparison)
{
	auto_strv struct strv lines = {};

	words_findings(comparison, &lines);
	for (size_t i = 0; i < lines.count; i++)
		add_prose(out, "- ", lines.items[i]);
	if (!lines.count)
		text_addf(out, "%s\n",
			  comparison->labels.count > 1 ?
				  "No metric is judged." :
				  "There is one label, so nothing is compared.");
}

static struct formatted letter_of(size_t label)
{
	struct formatted out;

	if (label < 26)
		snprintf(out.s, sizeof(out.s), "%c", 'A' + (int)label);
	else
		snprintf(out.s, sizeof(out.s), "%zu", label + 1);
	return out;
}

/* As in the published report on vm-scalability, the deviation divides by the count. */
static void list_figures(const struct description *about, double figures[5])
{
	double count = (double)about->count;

	memcpy(figures,
	       (double[]){ about->min, about->max, about->mean, about->median,
			   about->deviation * sqrt((count - 1) / count) },
	       5 * sizeof(double));
}

static void add_statistics(struct text *out, const struct comparison *comparison,
			   const struct row *row)
{
	auto_free char *subject = words_subject(row);
	double base[5], figures[5];

	text_addf(out, "\n");
	add_prose(out, subject, row->emulated ? " (emulated)" : "");
	text_addf(out, "%-5s %5s %11s %11s %11s %11s %11s\n", "LABEL", "COUNT", "MIN", "MAX",
		  "MEAN", "MEDIAN", "STDDEV");
	list_figures(&row->sides[0].about, base);
	for (size_t i = 0; i < comparison->labels.count; i++) {
		if (!row->sides[i].about.count)
			continue;
		list_figures(&row->sides[i].about, figures);
		text_addf(out, "%-5s %5zu", letter_of(i).s, row->sides[i].about.count);
		for (size_t f = 0; f < ARRAY_SIZE(figures); f++)
			text_addf(out, " %11s", words_number(figures[f]).s);
		text_addf(out, "\n%s", row_compares(row, i) ? "change     " : "");
		for (size_t f = 0; row_compares(row, i) && f < ARRAY_SIZE(figures); f++)
			text_addf(out, " %11s%s",
				  words_percent(percent_of(figures[f] - base[f], base[f])).s,
				  f + 1 < ARRAY_SIZE(figures) ? "" : "\n");
	}
	text_addf(out, "DIRECTION: %s\n",
		  streq(row->better, "neither") ? "neither is good" :
		  streq(row->better, "higher")	? "+ is good" :
						  "- is good");
}

static bool has_repeats(const struct comparison *comparison, const struct row *row)
{
	for (size_t i = 0; i < comparison->labels.count; i++)
		if (row->sides[i].about.count > 1)
			return row_is_headline(comparison, row);
	return false;
}

static void add_kernels_and_tags(struct text *out, const struct comparison *comparison)
{
	auto_strv struct strv lines = {};
	size_t kernels;

	strv_add(&lines, "KERNELS");
	for (size_t i = 0; i < comparison->labels.count; i++) {
		strv_addf(&lines, "%s: %s", letter_of(i).s, comparison->labels.items[i]);
		setup_kernel(samples_first_result(comparison->samples, comparison->labels.items[i],
						  NULL),
			     &lines);
	}
	kernels = lines.count;
	setup_tags(comparison, &lines);
	for (size_t i = 0; i < lines.count; i++) {
		text_addf(out, "%s", i == kernels ? "\nTAGS\n" : "");
		add_wrapped(out, lines.items[i], false);
	}
}

static void add_results(struct text *out, const struct comparison *comparison)
{
	bool repeats = false;

	os_tables_of_comparison(out, comparison);
	add_kernels_and_tags(out, comparison);
	text_addf(out, "\nMETRICS\n");
	for_each_row(row, comparison) {
		if (has_repeats(comparison, row))
			add_statistics(out, comparison, row);
		repeats |= has_repeats(comparison, row);
	}
	text_addf(out, "\n%s\n",
		  repeats ? "STDDEV divides by COUNT." :
			    "There is one run of each, whose figures are above.");
}

char *report_mail(const struct comparison *comparison)
{
	struct text out = {};

	add_heading(&out, "TLDR");
	for (size_t i = comparison->labels.count > 1; i < comparison->labels.count; i++) {
		add_table(&out, comparison, i);
		text_addf(&out, "\n");
	}
	add_findings(&out, comparison);
	add_section(&out, comparison, "Hardware", setup_hardware);
	add_section(&out, comparison, "Software", setup_software);
	add_section(&out, comparison, "Procedure", setup_procedure);
	add_heading(&out, "Results");
	add_results(&out, comparison);
	add_section(&out, comparison, "Notes", setup_notes);
	return make_printable(text_steal(&out));
}
