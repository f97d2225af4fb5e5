// SPDX-License-Identifier: MIT
/* Has compile-file build what the lab's configuration leaves out, and compares warnings. */
#include "campaign/series-files.h"

#include "coverage/line-judge.h"

/* One for each #if is enough, and it must be one that the preprocessor passes on. */
static void list_hidden_lines(const struct source_file *file, const struct covered_file *changed,
			      const struct arch *arch, struct strv *numbers)
{
	size_t last_guard = 0;

	list_for_each(line, &changed->lines) {
		const struct source_line *text = &file->outline.lines[line->number];

		if (is_blank(text) || (text->is_directive && !text->owner) ||
		    text->guard == last_guard || !line_is_left_out(file, line->number) ||
		    is_under_other_arch(file, line->number, arch))
			continue;
		strv_addf(numbers, "%zu", text->first);
		last_guard = text->guard;
	}
}

static bool is_for_another_lab(const char *file, const struct arch *own, const struct strv *planned)
{
	auto_free char *folder = arch_folder_of(file);
	const struct arch *arch = folder ? arch_of_folder(folder) : NULL;

	return arch && arch != own && strv_contains(planned, arch->name);
}

void series_files_sort(struct series_result *result, const struct measurement *tip,
		       const struct strv *planned, left_out_list *files)
{
	list_for_each(changed, &tip->chosen.files) {
		const struct source_file *file = sources_find(&tip->sources, changed->name);
		struct touched_file *touched = list_get(&result->files, file->name);
		auto_strv struct strv lines = {};

		if (*file->readers) {
			touched->in_lab = true;
			list_hidden_lines(file, changed, tip->arch, &lines);
		}
		if (lines.count || (!touched->in_lab && !touched->config &&
				    !is_for_another_lab(file->name, tip->arch, planned)))
			strv_concat(&list_get(files, file->name)->lines, &lines);
	}
}

void series_files_free(left_out_list *files)
{
	list_for_each(file, files) {
		free(file->name);
		strv_free(&file->lines);
	}
	list_free(files);
}

/* "mm/age.c:3:9: warning: unused" gives "mm/age.c: warning: unused", as a patch moves lines. */
static char *without_place(const char *line)
{
	const char *place = line + strcspn(line, ":\n");
	const char *rest = place + strspn(place, ":0123456789");

	return xasprintf("%.*s:%.*s", (int)(place - line), line, (int)strcspn(rest, "\n"), rest);
}

/* Of the lines that start with their prefix, each old one cancels one new one. */
static void add_new_warnings(struct strv *warnings, const char *old, const char *old_prefix,
			     const char *new, const char *new_prefix)
{
	auto_json json_t *known = json_object();

	for_each_line(line, old) {
		auto_free char *key = without_place(skip_prefix(line, old_prefix) ?: "");

		json_object_set_new_nocheck(
			known, key,
			json_integer(json_integer_value(json_object_get(known, key)) + 1));
	}
	for_each_line(line, new) {
		const char *text = skip_prefix(line, new_prefix) ?: "";
		auto_free char *key = without_place(text);
		auto_free char *whole = xasprintf("%.*s", (int)strcspn(text, "\n"), text);
		json_t *count = json_object_get(known, key);

		if (json_integer_value(count))
			json_integer_set(count, json_integer_value(count) - 1);
		else if (*whole && !strv_contains(warnings, whole))
			strv_add(warnings, whole);
	}
}

int series_compare_warnings(struct series_result *result, const char *base, const char *tip,
			    struct error *err)
{
	auto_free char *old = build_read_record(base, "warnings", err);
	auto_free char *new = old ? build_read_record(tip, "warnings", err) : NULL;

	if (new)
		add_new_warnings(&result->warnings, old, "", new, "");
	return new ? 0 : -1;
}

static void note_compiled(struct series_result *result, const char *name, const char *said,
			  const char *arch)
{
	struct touched_file *touched = list_get(&result->files, name);
	auto_free char *config = keyed_string(said, "config");

	free(touched->config);
	touched->config = xasprintf("%s's %s", arch, config ?: "configuration");
	add_new_warnings(&result->warnings, said, "old ", said, "warning ");
}

int series_files_compile(struct series_result *result, const left_out_list *files,
			 const struct kernel_source *source, const struct source_step *step,
			 const struct arch *arch, struct progress *progress, struct error *err)
{
	list_for_each(file, files) {
		auto_free char *folder = arch_folder_of(file->name), *said = NULL;
		const struct arch *own = folder ? arch_of_folder(folder) : arch;
		const char *name = own ? own->kernel_name : folder;

		if (has_suffix(file->name, ".rs"))
			error_set(err, STATUS_SKIP, "kvmpress builds no Rust");
		else
			said = build_file(source, step, name, own ? own->triplet : "", file->name,
					  &file->lines, progress, err);
		if (!said && (err->status == STATUS_FAIL || err->status == STATUS_INTERRUPTED))
			return -1;
		if (step != source_tip(source))
			continue;
		if (said)
			note_compiled(result, file->name, said, name);
		else
			progress_note(progress, "%s: %s", file->name, err->text);
		replace_string(&list_get(&result->files, file->name)->obstacle,
			       said ? NULL : err->text);
	}
	return 0;
}
