// SPDX-License-Identifier: MIT
/* Adds lines to a report. */
#include "report/show.h"

void show_indented(struct text *out, const char *prefix, const char *text)
{
	for_each_line(line, text)
		text_addf(out, "%s%.*s\n", prefix, (int)strcspn(line, "\n"), line);
}

void show_lines(struct text *out, const char *prefix, const struct strv *lines)
{
	strv_for_each(line, lines)
		text_addf(out, "%s%s\n", prefix, line);
}
