// SPDX-License-Identifier: MIT
/* Merges and counts the lines that ran. */
#include "result/coverage.h"

static bool has_untaken(const struct ways *ways)
{
	for (size_t i = 0; i < ways->count; i++)
		if (!ways->taken[i])
			return true;
	return false;
}

/* In another configuration a condition may have other branches. The better then stands. */
void ways_merge(struct ways *ways, const struct ways *more)
{
	if (ways->count == more->count) {
		for (size_t i = 0; i < ways->count; i++)
			ways->taken[i] += more->taken[i];
	} else if (more->count && (!ways->count || !has_untaken(more))) {
		*ways = *more;
	}
}

bool line_went_one_way(const struct covered_line *line)
{
	return line->state == LINE_RAN && has_untaken(&line->ways);
}

static int compare_number(const void *number, const void *item)
{
	size_t a = *(const size_t *)number, b = (*(struct covered_line *const *)item)->number;

	return (a > b) - (a < b);
}

const struct covered_line *coverage_find(const struct coverage *coverage, const char *file,
					 size_t number)
{
	const struct covered_file *in = list_find(&coverage->files, file);
	struct covered_line **found = in && in->lines.count ?
					      bsearch(&number, in->lines.items, in->lines.count,
						      sizeof(void *), compare_number) :
					      NULL;

	return found && (*found)->state ? *found : NULL;
}

static void merge_line(struct covered_line *line, const struct covered_line *more)
{
	if (more->state > line->state) {
		line->state = more->state;
		replace_string(&line->function, more->function);
		replace_string(&line->advice, more->advice);
		replace_string(&line->uses, more->uses);
	}
	line->number = more->number;
	line->runs += more->runs;
	if (more->state == LINE_RAN)
		ways_merge(&line->ways, &more->ways);
}

void coverage_merge(struct coverage *coverage, const struct coverage *more)
{
	list_for_each(from, &more->files) {
		struct covered_file *to = list_get(&coverage->files, from->name);

		for (size_t i = 0; i < from->lines.count; i++)
			merge_line(i < to->lines.count ? to->lines.items[i] : list_add(&to->lines),
				   from->lines.items[i]);
	}
	if (!coverage->missing)
		replace_string(&coverage->missing, more->missing);
}

void tally_add(struct line_tally *tally, const struct covered_line *line)
{
	tally->in_state[line->state]++;
	tally->all += line->state != LINE_NOT_CODE;
	tally->never_ran += line->state == LINE_ABSENT || line->state == LINE_NEVER_RAN;
	tally->one_way += line_went_one_way(line);
}

struct line_tally coverage_tally(const struct coverage *coverage)
{
	struct line_tally tally = {};

	list_for_each(file, &coverage->files)
		list_for_each(line, &file->lines)
			tally_add(&tally, line);
	return tally;
}

void coverage_free(struct coverage *coverage)
{
	list_for_each(file, &coverage->files) {
		list_for_each(line, &file->lines) {
			free(line->function);
			free(line->advice);
			free(line->uses);
		}
		list_free(&file->lines);
		free(file->name);
	}
	list_free(&coverage->files);
	replace_string(&coverage->missing, NULL);
}
