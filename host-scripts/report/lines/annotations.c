// SPDX-License-Identifier: MIT
/* Names the lines that never ran, in the forms that GitHub and GitLab show beside a diff. */
#include "common/json.h"
#include "report/lines/lines.h"

/* GitHub drops the rest of a step's warnings. */
#define MOST_WARNINGS 10

/* It spans comments and braces, but no line of code with another fate. */
struct gap {
	const struct covered_file *file;
	const struct covered_line *first, *last;
};

typedef LIST_OF(struct gap) gap_list;

static void find_gaps(gap_list *gaps, const struct covered_file *file)
{
	struct gap *open = NULL;
	size_t before = 0;

	list_for_each(line, &file->lines) {
		if (open &&
		    (line->number != before + 1 ||
		     (line->state && (line->state != open->first->state ||
				      !streq(line->advice ?: "", open->first->advice ?: "")))))
			open = NULL;
		before = line->number;
		if (line->state != LINE_NEVER_RAN && line->state != LINE_ABSENT)
			continue;
		if (!open)
			*(open = list_add(gaps)) = (struct gap){ file, line };
		open->last = line;
	}
}

static char *describe(const struct gap *gap)
{
	const char *advice = gap->first->advice;

	return xasprintf(
		"%s never ran%s%s%s%s.", gap->first == gap->last ? "This line" : "These lines",
		gap->first->state == LINE_ABSENT ? ", being left out of the tested kernel" :
						   " during the checks",
		advice ? " (" : "", advice ?: "", advice ? ")" : "");
}

static void add_escaped(struct text *out, const char *text, const char *special)
{
	for (const char *at = text; *at; at++)
		if ((unsigned char)*at < ' ' || strchr(special, *at))
			text_addf(out, "%%%02X", *at);
		else
			text_add(out, at, 1);
}

char *lines_for_github(const struct coverage *coverage)
{
	gap_list gaps = {};
	struct text out = {};

	list_for_each(file, &coverage->files)
		find_gaps(&gaps, file);
	for (size_t i = 0; i < MIN(gaps.count, MOST_WARNINGS); i++) {
		const struct gap *gap = gaps.items[i];
		auto_free char *words = describe(gap);

		text_addf(&out, "::warning file=");
		add_escaped(&out, gap->file->name, "%:,");
		text_addf(&out, ",line=%zu,endLine=%zu,title=kvmpress::", gap->first->number,
			  gap->last->number);
		add_escaped(&out, words, "%");
		text_addf(&out, "\n");
	}
	if (gaps.count > MOST_WARNINGS)
		text_addf(
			&out,
			"::notice title=kvmpress::Lines never ran in %zu places. The job's summary marks them all.\n",
			gaps.count);
	list_free(&gaps);
	return text_steal(&out);
}

char *lines_for_gitlab(const struct coverage *coverage)
{
	auto_json json_t *findings = json_array();
	gap_list gaps = {};

	list_for_each(file, &coverage->files)
		find_gaps(&gaps, file);
	list_for_each(gap, &gaps) {
		auto_free char *words = describe(gap);
		auto_free char *place = xasprintf("%s:%zu", gap->file->name, gap->first->number);

		json_array_append_new(findings,
				      json_pack("{s:o, s:s, s:o, s:s, s:{s:o, s:{s:I, s:I}}}",
						"description", json_text(words), "check_name",
						"kvmpress-never-ran", "fingerprint",
						json_text(place), "severity", "minor", "location",
						"path", json_text(gap->file->name), "lines",
						"begin", (json_int_t)gap->first->number, "end",
						(json_int_t)gap->last->number));
	}
	list_free(&gaps);
	return json_dumps(findings, JSON_INDENT(1));
}
