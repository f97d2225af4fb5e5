// SPDX-License-Identifier: MIT
/* Has the compiler's own gcov read each object's counters, and adds up what it says. */
#include "coverage/counts.h"

#include "common/file.h"
#include "kernel/hold.h"
#include "result/record.h"
#include "support/paths.h"
#include "support/tool.h"

static struct source_file *find_opened(const struct sources *sources, const char *path)
{
	auto_free char *top = xasprintf("/%s/tree/", basename(sources->entry));
	const char *at = strstr(path, top);
	auto_free char *name = path_collapse(at ? at + strlen(top) : path);
	struct source_file *file = sources_find(sources, name);

	return file && file->counts ? file : NULL;
}

/* A count that was derived while its function was running can be below zero. */
static uint64_t count_of(const json_t *record)
{
	json_int_t count = json_integer_value(json_object_get(record, "count"));

	return MAX(count, 0);
}

/* Of more than fit, the last are kept, since those decide. */
static void add_branches(struct line_count *count, const json_t *branches)
{
	size_t size = json_array_size(branches);
	struct ways ways = { MIN(size, MOST_WAYS) };

	if (!size)
		return;
	for (size_t i = 0; i < ways.count; i++) {
		const json_t *branch = json_array_get(branches, size - ways.count + i);

		ways.taken[i] = count_of(branch);
		if (i + 2 >= ways.count && !json_get_bool(branch, "fallthrough"))
			count->jumps += ways.taken[i];
	}
	count->ways = count->ways ?: xcalloc(1, sizeof(ways));
	if (count->runs == 0)
		*count->ways = ways;
	else if (ways.count == count->ways->count || ways.taken[0] || ways.taken[1])
		ways_merge(count->ways, &ways);
}

void counts_add_report(struct sources *sources, const json_t *report)
{
	json_t *about, *record;
	size_t i, j;

	json_array_foreach(json_object_get(report, "files"), i, about) {
		struct source_file *file = find_opened(sources, json_get_text(about, "file"));

		json_array_foreach(file ? json_object_get(about, "lines") : NULL, j, record) {
			size_t number = json_integer_value(json_object_get(record, "line_number"));
			struct line_count *count;

			if (number > file->outline.count)
				continue;
			count = &file->counts[number];
			add_branches(count, json_object_get(record, "branches"));
			count->has_code = true;
			count->runs += count_of(record);
			count->ran_whole |=
				count_of(record) && !json_get_bool(record, "unexecuted_block");
		}
	}
}

/* Returns "mm#age" for mm/age.o, or NULL if that has no counters. */
static char *stem_of(const char *kernel, const char *output)
{
	auto_free char *stem = path_collapse(output), *notes = NULL;

	if (!has_suffix(stem, ".o"))
		return NULL;
	stem[strlen(stem) - 2] = '\0';
	for (char *slash = stem; (slash = strchr(slash, '/'));)
		*slash = '#';
	notes = path_if_there("%s/" GCOV_FOLDER "/%s.gcno", kernel, stem);
	return notes ? xstrdup(stem) : NULL;
}

int counts_prepare(struct sources *sources, const char *kernel, struct error *err)
{
	auto_free char *live = build_read_record(kernel, GCOV_FOLDER "/live", err);
	auto_free bool *counted = xcalloc(sources->outputs.count + 1, sizeof(bool));
	size_t index;

	if (!live)
		return -1;
	for (char *rest = live, *line; (line = strsep(&rest, "\n"));) {
		struct source_file *file = find_opened(sources, strsep(&line, " "));
		size_t number = strtoul(line ?: "", NULL, 10);

		if (file && number <= file->outline.count)
			file->counts[number].is_live = true;
	}
	for (size_t i = 0; i < sources->outputs.count; i++) {
		auto_free char *stem = stem_of(kernel, sources->outputs.items[i]);

		counted[i] = stem;
	}
	list_for_each(file, &sources->files)
		for_each_reader(index, sources, file)
			file->is_counted |= counted[index];
	return 0;
}

/* gcov wants an object's notes and counters side by side. @from may be NULL, or lack the file. */
static int link_beside(const char *place, const char *from, const char *stem, const char *suffix,
		       struct error *err)
{
	auto_free char *path = xasprintf("%s/" GCOV_FOLDER "/%s%s", from ?: "", stem, suffix);
	auto_free char *target = from ? realpath(path, NULL) : NULL;
	auto_free char *link = xasprintf("%s/object%s", place, suffix);

	unlink(link);
	return target && symlink(target, link) ? error_sys(err, "cannot create %s", link) : 0;
}

static int add_object(struct sources *sources, const struct arch *arch, const char *place,
		      struct error *err)
{
	auto_strv struct strv argv = {};
	auto_json json_t *report = NULL;
	auto_free char *text = NULL;

	strv_addf(&argv, "%s-gcov", arch->triplet);
	strv_add_all(&argv, "--json-format", "--stdout", "--branch-probabilities");
	strv_addf(&argv, "%s/object.gcno", place);
	text = tool_run(&argv, sources->progress, err);
	if (!text)
		return -1;
	report = json_loads(text, 0, NULL);
	counts_add_report(sources, report);
	return report ? 0 : error_set(err, STATUS_ERROR, "%s gave no JSON", argv.items[0]);
}

/* An object without counters is in a module that was never loaded. */
int counts_add_run(struct sources *sources, const struct arch *arch, const char *kernel,
		   const char *folder, struct error *err)
{
	const char *place = hold_folder(err);

	if (!place)
		return -1;
	strv_for_each(output, &sources->outputs) {
		auto_free char *stem = stem_of(kernel, output);

		if (stem && (link_beside(place, kernel, stem, ".gcno", err) ||
			     link_beside(place, folder, stem, ".gcda", err) ||
			     add_object(sources, arch, place, err))) {
			err->status =
				err->status == STATUS_INTERRUPTED ? err->status : STATUS_ERROR;
			return error_wrap(err, "cannot read the counters of %s", output);
		}
	}
	return 0;
}
