// SPDX-License-Identifier: MIT
/* Finds the files that the user's inputs name, labels them, and hands each to its reader. */
#include <ctype.h>
#include <dirent.h>
#include <libgen.h>

#include "analysis/input/sources.h"
#include "campaign/ab.h"
#include "common/file.h"
#include "common/user-text.h"

#define MAX_INPUT_SIZE (256 << 20)

struct search {
	struct samples *samples;
	LIST_OF(struct source) sources;
	size_t input;
	const char *label;
	bool starts_with_ab; /* the first input is a folder of kvmpress ab */
	json_t *seen;	     /* files and folders, by device and inode */
	struct error *err;
};

/* It only says what to free. */
static const struct schema source_schema =
	SCHEMA(struct source, FIELD(struct source, path), FIELD(struct source, text),
	       FIELD(struct source, label), FIELD(struct source, json));

static bool is_new(struct search *search, const struct stat *status)
{
	auto_free char *key =
		xasprintf("%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);

	return !json_object_get(search->seen, key) &&
	       !json_object_set(search->seen, key, json_true());
}

/* memtier prints a second without requests as -nan or inf, which JSON does not have. */
static char *with_nulls(const char *json)
{
	struct text out = {};

	for (const char *at = json, *end; *at; at = end) {
		const char *word = at + (*at == '-');

		if (!strncasecmp(word, "nan", 3) || !strncasecmp(word, "inf", 3)) {
			text_add(&out, "null", 4);
			end = word + 3;
			continue;
		}
		for (end = at + 1; *at == '"' && *end && *end != '"'; end++)
			end += *end == '\\' && end[1];
		end += *at == '"' && *end;
		text_add(&out, at, end - at);
	}
	return text_steal(&out);
}

static int classify_json(struct source *source, struct error *err)
{
	auto_free char *json = with_nulls(source->text);
	json_error_t problem;

	source->json = json_loads(json, 0, &problem);
	if (!source->json)
		return error_usage(err, "%s:%d: this JSON is damaged: %s", source->path,
				   problem.line, problem.text);
	if (json_object_get(source->json, "verdict") && json_object_get(source->json, "format"))
		source->read = read_result;
	else if (has_memtier_section(source->json, ""))
		source->read = read_memtier;
	return 0;
}

static int load(struct source *source, struct error *err)
{
	auto_text struct text text = {};
	bool is_json;

	if (file_load(AT_FDCWD, source->path, MAX_INPUT_SIZE, &text)) {
		bool large = errno == EFBIG;

		error_sys_as(err, STATUS_USAGE, "cannot read %s", source->path);
		return large ? error_fix(err, "split it into files of up to 256M") : -1;
	}
	if (!user_text_decode(&text)) {
		error_usage(err, "%s is not plain text", source->path);
		return error_fix(err, "from a spreadsheet, save it as \"CSV UTF-8\"");
	}
	is_json = text_str(&text)[strspn(text_str(&text), " \t\r\n")] == '{';
	if (!is_json)
		user_text_tidy(&text);
	source->text = text_steal(&text);
	source->read = read_table;
	return is_json ? classify_json(source, err) : 0;
}

/* A file that the user did not name, but that lies in a folder, may hold something else. */
static int add_file(struct search *search, const char *path, bool named)
{
	struct source source = { .path = xstrdup(path), .input = search->input };
	int result = load(&source, search->err);
	bool foreign =
		!result && !named && source.read == read_table && !is_samples_table(source.text);

	if (foreign)
		samples_warn(search->samples, "%s holds no samples, and is not used", path);
	if (result || foreign) {
		schema_free(&source_schema, &source);
		return result;
	}
	source.label = search->label ? copy_as_utf8(search->label) : NULL;
	source.needs_label = source.read == read_memtier && !source.label;
	*list_add(&search->sources) = source;
	return 0;
}

static bool may_hold_samples(const char *name)
{
	return has_extension(name, ".json") || has_extension(name, ".csv") ||
	       has_extension(name, ".tsv");
}

/* Adds its files, and its folders to @queue. In a result's folder, only result.json counts. */
static int add_entries(struct search *search, const char *folder, struct strv *queue)
{
	auto_free char *own = xasprintf("%s/" RESULT_FILE, folder);
	bool is_result = !access(own, F_OK);
	struct dirent **entries;
	int count = scandir(folder, &entries, NULL, versionsort), result = 0;

	if (count < 0)
		return error_sys_as(search->err, STATUS_USAGE, "cannot list %s", folder);
	for (int i = 0; i < count; i++) {
		auto_free struct dirent *entry = entries[i];
		auto_free char *path = xasprintf("%s%s%s", folder,
						 has_suffix(folder, "/") ? "" : "/", entry->d_name);
		struct stat status;

		if (result || *entry->d_name == '.' ||
		    (is_result && !streq(entry->d_name, RESULT_FILE)) || stat(path, &status) ||
		    !is_new(search, &status))
			continue;
		if (S_ISDIR(status.st_mode))
			strv_add(queue, path);
		else if (S_ISREG(status.st_mode) && may_hold_samples(entry->d_name))
			result = add_file(search, path, false);
	}
	free(entries);
	return result;
}

static int add_path(struct search *search, const char *path)
{
	auto_free char *mark = xasprintf("%s/" AB_MARK, path);
	size_t before = search->sources.count;
	auto_strv struct strv queue = {};
	struct stat status;

	if (stat(path, &status))
		return error_sys_as(search->err, STATUS_USAGE, "cannot read %s", path);
	if (!is_new(search, &status)) {
		samples_warn(search->samples, "%s is given twice, and counts once", path);
		return 0;
	}
	if (!S_ISDIR(status.st_mode))
		return add_file(search, path, true);
	search->starts_with_ab |= !search->input && !access(mark, F_OK);
	strv_add(&queue, path);
	for (size_t i = 0; i < queue.count; i++)
		if (add_entries(search, queue.items[i], &queue))
			return -1;
	if (search->sources.count == before)
		samples_warn(search->samples,
			     "%s holds no result, or none that was not given before", path);
	return 0;
}

/* Labels may hold = too, as those of --vary do. */
static int add_input(struct search *search, const char *input)
{
	auto_free char *label = xstrdup(input);
	char *equals = access(input, F_OK) ? strchr(label + !!*label, '=') : NULL;

	while (equals && access(equals + 1, F_OK))
		equals = strchr(equals + 1, '=');
	if (equals)
		*equals = '\0';
	search->label = equals ? label : NULL;
	return add_path(search, equals ? equals + 1 : input);
}

enum naming {
	BY_FOLDER,
	BY_STEM,
	BY_NAME
};

static char *name_from_path(const char *path, enum naming naming)
{
	auto_free char *whole = realpath(path, NULL) ?: xstrdup(path);
	char *name = copy_as_utf8(basename(naming == BY_FOLDER ? dirname(whole) : whole));
	char *end = naming == BY_FOLDER ? NULL : strrchr(name, '.');

	if (end && naming == BY_STEM) {
		while (end > name + 1 && isdigit((unsigned char)end[-1]))
			end--;
		end -= end > name + 1 && strchr("-_ .", end[-1]);
	}
	if (end && end > name)
		*end = '\0';
	return name;
}

/* Labels the files that have no label of their own. Returns whether that tells any two apart. */
static bool name_files(struct search *search, enum naming naming)
{
	const char *first = NULL;
	bool differ = false;

	list_for_each(source, &search->sources) {
		if (!source->needs_label)
			continue;
		free(source->label);
		source->label = name_from_path(source->path, naming);
		first = first ?: source->label;
		differ |= !streq(first, source->label);
	}
	return differ;
}

/* Within an input, the oldest comes first. */
static int in_order(const void *left, const void *right)
{
	const struct source *a = *(void *const *)left, *b = *(void *const *)right;

	if (a->input != b->input)
		return a->input < b->input ? -1 : 1;
	return strcmp(json_get_text(a->json, "started"), json_get_text(b->json, "started")) ?:
		       strverscmp(a->path, b->path);
}

/* ab numbers its folders, and the first is the base's. */
static bool may_be_base(const struct search *search, const struct source *source)
{
	if (source->input)
		return false;
	if (search->starts_with_ab)
		list_for_each(other, &search->sources)
			if (!other->input && strverscmp(other->path, source->path) < 0)
				return false;
	return true;
}

/* A run names its label even if it is left out. A table's first label is its base. */
static int read_source(const struct search *search, const struct source *source)
{
	struct samples *samples = search->samples;
	size_t labels = samples->labels.count, runs = samples->runs.count;
	auto_free char *first = NULL;

	if (source->read(samples, source, search->err))
		return source->read == read_table ? -1 :
						    error_wrap(search->err, "%s", source->path);
	if (samples->runs.count > runs)
		first = make_one_line(xstrdup(samples->runs.items[runs]->label));
	else if (samples->labels.count > labels)
		first = xstrdup(samples->labels.items[labels]->name);
	if (first && !strv_contains(&samples->bases, first) && may_be_base(search, source))
		strv_add(&samples->bases, first);
	return 0;
}

int samples_load(struct samples *samples, const struct strv *inputs, struct error *err)
{
	struct search search = { .samples = samples, .seen = json_object(), .err = err };
	int result = 0;

	for (; !result && search.input < inputs->count; search.input++)
		result = add_input(&search, inputs->items[search.input]);
	if (!name_files(&search, BY_FOLDER) && !name_files(&search, BY_STEM))
		name_files(&search, BY_NAME);
	if (search.sources.count)
		qsort(search.sources.items, search.sources.count, sizeof(void *), in_order);
	else if (!result)
		result = error_usage(
			err,
			"there is nothing to read: give result folders, memtier's JSON, or CSV");
	list_for_each(source, &search.sources)
		result = result ?: read_source(&search, source);
	list_for_each(source, &search.sources)
		schema_free(&source_schema, source);
	list_free(&search.sources);
	json_decref(search.seen);
	return result;
}
