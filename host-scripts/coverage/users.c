// SPDX-License-Identifier: MIT
/*
 * Follows a name through the macros and inline functions that use it, to the files that are
 * compiled. Counters in every object that includes a header would often mean the whole kernel.
 */
#include "coverage/users.h"

#include "coverage/conditions.h"

/* Each costs a pass over the source. Past this, every object that includes the file is counted. */
#define MOST_NAMES 200

struct name_search {
	struct users *users;
	struct sources *sources;
	bool *includes; /* for each output, whether it has the definition */
	bool *needed;
	struct strv macros, functions; /* the names to look for */
	struct strv behind_test;       /* those macros that may run without the first */
	bool found;		       /* some compiled file uses it */
};

static bool shares_output(const struct name_search *search, const struct source_file *file)
{
	size_t index;

	for_each_reader(index, search->sources, file)
		if (search->includes[index])
			return true;
	return false;
}

static void need_readers(struct name_search *search, const struct source_file *file)
{
	size_t index;

	search->found = true;
	for_each_reader(index, search->sources, file)
		search->needed[index] |= search->includes[index];
}

static bool mentions(const struct source_file *file, const char *name)
{
	const char *end = file->text + file->size;
	size_t length = strlen(name);

	for (const char *at = file->text; (at = memmem(at, end - at, name, length)); at += length)
		if (word_length(at) == length && !word_length(at - 1))
			return true;
	return false;
}

static void add_name(struct strv *names, const char *name)
{
	if (*name && names->count <= MOST_NAMES && !strv_contains(names, name))
		strv_add(names, name);
}

static void take_use(struct name_search *search, struct source_file *file, size_t number,
		     const char *name, bool expands)
{
	const struct source_line *line = &file->outline.lines[number];
	bool behind = expands && (strv_contains(&search->behind_test, name) ||
				  word_is_behind_test(&file->outline, number, name));

	if (line->owner && line->owner->is_macro) {
		add_name(expands ? &search->macros : &search->functions, line->owner->name);
		add_name(&search->behind_test, behind ? line->owner->name : "");
		return;
	}
	search->users->outside_functions |= !line->owner;
	if (expands && line->kind && line->kind != KIND_HEAD)
		*list_add(&search->users->uses) = (struct use){ file, number, behind };
	if (!has_suffix(file->name, ".h") || line->kind == KIND_GENERATOR)
		need_readers(search, file);
	else if (line->owner)
		add_name(&search->functions, line->owner->name);
}

/* With @expands, the code behind @name stands in the lines that have that name. */
static void look_for(struct name_search *search, const char *name, bool expands)
{
	list_for_each(file, &search->sources->files) {
		const struct outline *outline;

		if (!mentions(file, name) || !shares_output(search, file))
			continue;
		outline = source_open(file);
		for (size_t i = 1; i <= outline->count; i++) {
			const struct source_line *line = &outline->lines[i];
			bool own = line->owner && streq(line->owner->name, name);

			if ((!own || (expands && !line->owner->is_macro)) &&
			    (line->owner || !line->is_directive) && has_word(line->text, name))
				take_use(search, file, i, name, expands);
		}
	}
}

void users_find(struct users *users, struct sources *sources, struct source_file *file,
		const struct definition *definition, bool *needed)
{
	auto_free bool *includes = xcalloc(sources->outputs.count + 1, sizeof(bool));
	struct name_search search = { users, sources, includes, needed };
	size_t index;

	for_each_reader(index, sources, file)
		includes[index] = true;
	add_name(definition->is_macro ? &search.macros : &search.functions, definition->name);
	for (size_t i = 0; i < search.macros.count; i++)
		look_for(&search, search.macros.items[i], true);
	users->cut_short = search.macros.count > MOST_NAMES;
	for (size_t i = 0; i < search.functions.count && search.functions.count <= MOST_NAMES; i++)
		look_for(&search, search.functions.items[i], false);
	/* A function without any caller may have one by a name that a macro pastes together. */
	if (users->cut_short || search.functions.count > MOST_NAMES ||
	    (!search.found && !definition->is_macro))
		need_readers(&search, file);
	strv_free(&search.macros);
	strv_free(&search.functions);
	strv_free(&search.behind_test);
}
