// SPDX-License-Identifier: MIT
/* Decides which objects get counters, and judges the chosen lines by them. */
#include "coverage/measure.h"

#include <dirent.h>

#include "coverage/counts.h"
#include "coverage/line-judge.h"
#include "result/record.h"

int measure_init(struct measurement *it, const struct kernel_source *source,
		 const struct source_step *step, const struct arch *arch, const char *plain,
		 struct progress *progress, struct error *err)
{
	*it = (struct measurement){ .arch = arch, .plain = plain };
	return sources_init(&it->sources, source->entry, step->tree, plain, progress, err);
}

void measure_free(struct measurement *it)
{
	list_for_each(followed, &it->macros)
		list_free(&followed->users.uses);
	list_free(&it->macros);
	coverage_free(&it->chosen);
	sources_free(&it->sources);
	free(it->kernel);
	free(it->root);
	*it = (struct measurement){};
}

static bool needs_every_reader(const struct measurement *it, const struct source_file *file,
			       const bool *needed)
{
	size_t index;

	for_each_reader(index, &it->sources, file)
		if (!needed[index])
			return false;
	return true;
}

static int follow(struct measurement *it, struct source_file *file,
		  const struct definition *definition, bool *needed, struct error *err)
{
	struct followed_macro *followed = definition->is_macro ? list_add(&it->macros) : NULL;

	if (followed)
		followed->macro = definition;
	else if (needs_every_reader(it, file, needed))
		return 0;
	if (sources_load(&it->sources, NULL, err))
		return -1;
	users_find(followed ? &followed->users : &(struct users){}, &it->sources, file, definition,
		   needed);
	return 0;
}

/* Code for booting and for the vDSO has no counters, and all of that is in these folders. */
static bool is_usually_counted(const char *output)
{
	return has_suffix(output, ".o") && !strstr(output, "/boot/") && !strstr(output, "vdso") &&
	       !strstr(output, "/realmode/") && !strstr(output, "nvhe") && !strstr(output, "/pi/");
}

/* One reader is needed in any case, to learn which lines an #if leaves out. */
static int find_outputs(struct measurement *it, const struct covered_file *chosen, bool *needed,
			struct error *err)
{
	struct source_file *file = sources_find(&it->sources, chosen->name);
	bool is_header = has_suffix(file->name, ".h"), all = false, any = false;
	const struct definition *last = NULL;
	size_t index, first = 0;

	list_for_each(number, &chosen->lines) {
		const struct source_line *line = &file->outline.lines[number->number];

		any |= line->kind || (line->guard && !is_blank(line));
		if (!line->kind || !*file->readers || (line->owner && line->owner == last))
			continue;
		last = line->owner;
		if (!last || (!is_header && !last->is_macro))
			all = true;
		else if (follow(it, file, last, needed, err))
			return -1;
	}
	for_each_reader(index, &it->sources, file) {
		needed[index] |= all;
		any &= !needed[index];
		if (!first && (!is_header || is_usually_counted(it->sources.outputs.items[index])))
			first = index + 1;
	}
	if (any && first)
		needed[first - 1] = true;
	return 0;
}

static size_t count_files(const char *parent, const char *suffix)
{
	auto_free char *path = xasprintf("%s/" GCOV_FOLDER, parent);
	DIR *folder = opendir(path);
	size_t count = 0;

	if (!folder)
		return 0;
	for (struct dirent *entry; (entry = readdir(folder));)
		count += has_suffix(entry->d_name, suffix);
	closedir(folder);
	return count;
}

int measure_build(struct measurement *it, struct error *err)
{
	auto_free bool *needed = xcalloc(it->sources.outputs.count + 1, sizeof(bool));
	auto_strv struct strv outputs = {}, files = {};

	list_for_each(file, &it->chosen.files) {
		if (find_outputs(it, file, needed, err))
			return -1;
		strv_add(&files, file->name);
	}
	for (size_t i = 0; i < it->sources.outputs.count; i++)
		if (needed[i] && has_suffix(it->sources.outputs.items[i], ".o"))
			strv_add(&outputs, it->sources.outputs.items[i]);
	if (!outputs.count)
		return 0;
	it->kernel = build_with_counters(it->plain, it->arch, &outputs, &files,
					 it->sources.progress, err);
	if (!it->kernel && err->status == STATUS_FAIL) {
		progress_note(it->sources.progress, "%s", err->text);
		it->chosen.missing = xstrdup("the kernel cannot be built with gcov's counters");
		return 0;
	}
	if (!it->kernel || !(it->root = build_read_record(it->kernel, GCOV_FOLDER "/root", err)))
		return -1;
	trim(it->root);
	if (!count_files(it->kernel, ".gcno"))
		replace_string(&it->root, NULL);
	return counts_prepare(&it->sources, it->kernel, err);
}

bool counters_are_whole(const char *folder, const struct result *result)
{
	return !result->gcov_files.known ||
	       (double)count_files(folder, ".gcda") == result->gcov_files.value;
}

int measure_add_run(struct measurement *it, const char *folder, const struct result *result,
		    struct error *err)
{
	bool saved = result->gcov_files.known && counters_are_whole(folder, result);

	if (!it->root)
		return 0;
	if (!saved && !it->chosen.missing)
		it->chosen.missing = xstrdup("the lab ended before its counters were read");
	return counts_add_run(&it->sources, it->arch, it->kernel, saved ? folder : NULL, err);
}

static const struct users *users_of(const struct measurement *it, const struct definition *macro)
{
	static const struct users none;

	list_for_each(followed, &it->macros)
		if (followed->macro == macro)
			return &followed->users;
	return &none;
}

static void find_state(const struct measurement *it, const struct source_file *file,
		       struct covered_line *line)
{
	const struct source_line *text = &file->outline.lines[line->number];
	bool is_macro = text->kind == KIND_MACRO;

	if (!*file->readers || line_is_left_out(file, line->number))
		line->state =
			text->kind >= KIND_STATEMENT && (!is_macro || text->owner->has_parameters) ?
				LINE_ABSENT :
				LINE_NOT_CODE;
	else if (is_macro)
		judge_macro_line(line, file, users_of(it, text->owner));
	else
		judge_line(line, file);
	/* Without a kernel with counters, not even the lines that have code are known. */
	if (it->chosen.missing && *file->readers &&
	    (line->state == LINE_NEVER_RAN || (line->state && !it->kernel))) {
		line->state = LINE_UNKNOWN;
		replace_string(&line->advice, NULL);
	}
}

static void judge_file(const struct measurement *it, const struct checks_done *done,
		       const struct covered_file *chosen, struct covered_file *judged)
{
	const struct source_file *file = sources_find(&it->sources, chosen->name);
	const struct source_line *before = NULL;

	list_for_each(number, &chosen->lines) {
		const struct source_line *text = &file->outline.lines[number->number];
		struct covered_line *line = list_add(&judged->lines);

		line->number = number->number;
		find_state(it, file, line);
		if (!line->state)
			continue;
		replace_string(&line->function, text->owner ? text->owner->name : NULL);
		advise(line, file, done);
		if (text->kind != KIND_MACRO && before && before->first == text->first)
			line->ways.count = 0;
		if (text->kind == KIND_MACRO && line->state > LINE_ABSENT && !it->chosen.missing &&
		    (!before || before->owner != text->owner))
			line->uses = describe_uses(users_of(it, text->owner));
		before = text;
	}
}

void measure_judge(const struct measurement *it, const struct checks_done *done,
		   struct coverage *coverage)
{
	list_for_each(file, &it->chosen.files)
		judge_file(it, done, file, list_get(&coverage->files, file->name));
	replace_string(&coverage->missing, it->chosen.missing);
}
