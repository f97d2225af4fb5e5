// SPDX-License-Identifier: MIT
/* Writes a coverage in the format that lcov's geninfo(1) describes. */
#include <inttypes.h>

#include "report/lines/lines.h"

static bool is_known(const struct covered_line *line)
{
	return line->state && line->state != LINE_UNKNOWN;
}

static void add_file(struct text *out, const struct covered_file *file)
{
	auto_text struct text lines = {}, branches = {};
	size_t found = 0, hit = 0, ways = 0, taken = 0;

	list_for_each(line, &file->lines) {
		if (!is_known(line))
			continue;
		text_addf(&lines, "DA:%zu,%" PRIu64 "\n", line->number, line->runs);
		found++;
		hit += line->state == LINE_RAN;
		for (size_t i = 0; line->state == LINE_RAN && i < line->ways.count; i++, ways++) {
			text_addf(&branches, "BRDA:%zu,0,%zu,%" PRIu64 "\n", line->number, i,
				  line->ways.taken[i]);
			taken += !!line->ways.taken[i];
		}
	}
	if (found)
		text_addf(out, "TN:\nSF:%s\n%sBRF:%zu\nBRH:%zu\n%sLF:%zu\nLH:%zu\nend_of_record\n",
			  file->name, text_str(&branches), ways, taken, lines.data, found, hit);
}

char *lines_lcov(const struct coverage *coverage)
{
	struct text out = {};

	list_for_each(file, &coverage->files)
		add_file(&out, file);
	return text_steal(&out);
}
