// SPDX-License-Identifier: MIT
/* Chooses the lines that a diff changes. */
#include "coverage/chosen-lines.h"

#include "coverage/diff.h"

/* A run of deleted and added lines. */
struct edit {
	struct covered_file *file;
	const struct outline *before, *after;
	const struct source_line *deleted; /* the first that is code, or NULL */
	bool adds_code;
};

static bool is_source(const char *name)
{
	for_each_entry(suffix, STRINGS(".c", ".h", ".S", ".rs"))
		if (has_suffix(name, suffix))
			return true;
	return false;
}

bool is_program_code(const char *name)
{
	for_each_entry(folder, STRINGS("Documentation/", "samples/", "scripts/", "tools/"))
		if (skip_prefix(name, folder))
			return is_source(name);
	return false;
}

/* It keeps the order, and a line that is there already stays alone. */
static void add_line(struct covered_file *file, size_t number)
{
	size_t at = file->lines.count;
	struct covered_line *line;

	while (at && file->lines.items[at - 1]->number > number)
		at--;
	if (at && file->lines.items[at - 1]->number == number)
		return;
	line = list_add(&file->lines);
	line->number = number;
	memmove(&file->lines.items[at + 1], &file->lines.items[at],
		(file->lines.count - 1 - at) * sizeof(void *));
	file->lines.items[at] = line;
}

static bool is_code(const struct source_line *line)
{
	return line->kind >= KIND_OPTIONAL;
}

/* The nearest statement in one direction, if it is in the block of what was deleted. */
static size_t find_neighbour(const struct edit *edit, size_t from, int step)
{
	const struct source_line *lines = edit->after->lines, *line = &lines[from];

	while (line > lines && line <= lines + edit->after->count && is_blank(line))
		line += step;
	line = &lines[line->first];
	return line->kind == KIND_STATEMENT && indent_of(line) == indent_of(edit->deleted) ?
		       line->first :
		       0;
}

/* @next is the line that follows it. */
static void end_edit(struct edit *edit, size_t next)
{
	if (edit->deleted && edit->deleted->kind != KIND_HEAD && !edit->adds_code && next &&
	    next <= edit->after->count + 1) {
		const struct source_line *line = &edit->after->lines[next];
		size_t place = line->first < next && is_code(&edit->after->lines[line->first]) ?
				       line->first :
				       find_neighbour(edit, next, 1);

		place = place ?: find_neighbour(edit, next - 1, -1);
		if (place)
			add_line(edit->file, place);
	}
	edit->deleted = NULL;
	edit->adds_code = false;
}

static void take(struct edit *edit, const struct diff_walk *walk)
{
	if (walk->sign == '+' && walk->new_line <= edit->after->count) {
		add_line(edit->file, walk->new_line);
		edit->adds_code |= is_code(&edit->after->lines[walk->new_line]);
	} else if (walk->sign == '-' && !edit->deleted && walk->old_line <= edit->before->count &&
		   is_code(&edit->before->lines[walk->old_line])) {
		edit->deleted = &edit->before->lines[walk->old_line];
	} else if (walk->sign == ' ') {
		end_edit(edit, walk->new_line);
	}
}

static bool is_in_code(const struct diff_walk *walk)
{
	return walk->in_hunk && walk->new_file && is_source(walk->new_file) &&
	       !is_program_code(walk->new_file);
}

int choose_changed_lines(struct coverage *lines, struct sources *sources, const char *base,
			 const char *diff, struct error *err)
{
	auto_strv struct strv old_names = {}, new_names = {};
	auto_sources struct sources old;
	struct edit edit = {};

	for_each_diff_line(walk, diff) {
		if (!is_in_code(&walk) || walk.sign || strv_contains(&new_names, walk.new_file))
			continue;
		strv_add(&new_names, walk.new_file);
		strv_add(&old_names, walk.old_file ?: walk.new_file);
	}
	if (sources_init(&old, sources->entry, base, NULL, sources->progress, err) ||
	    sources_load(&old, &old_names, err) || sources_load(sources, &new_names, err))
		return -1;
	for_each_diff_line(walk, diff) {
		if (!is_in_code(&walk))
			continue;
		if (*walk.text == '@')
			edit = (struct edit){
				list_get(&lines->files, walk.new_file),
				source_open(sources_find(&old, walk.old_file ?: walk.new_file)),
				source_open(sources_find(sources, walk.new_file)),
			};
		else if (edit.file)
			take(&edit, &walk);
	}
	return 0;
}
