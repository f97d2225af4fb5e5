// SPDX-License-Identifier: MIT
#include "analysis/input/input.h"

#include <ctype.h>
#include <dirent.h>
#include <libgen.h>
#include <sys/stat.h>

#include "analysis/input/sources.h"
#include "common/file.h"

enum kind {
	RESULT,
	MEMTIER,
	TABLE
};

struct source {
	enum kind kind;
	char *path, *label; /* the latter may be NULL */
	json_t *json;
	char *text;
	size_t input; /* the argument that led to it */
};

struct search {
	struct samples *samples;
	struct source *sources;
	size_t count, input;
	const char *label;
	json_t *seen; /* files and folders, by device and inode */
	struct error *err;
};

static bool is_new(struct search *search, const struct stat *status)
{
	auto_free char *key =
		xasprintf("%lu:%lu", (unsigned long)status->st_dev, (unsigned long)status->st_ino);

	return !json_object_get(search->seen, key) &&
	       !json_object_set(search->seen, key, json_true());
}

static int classify(struct source *source, struct error *err)
{
	const char *start = skip_prefix(source->text, BYTE_ORDER_MARK) ?: source->text;
	json_error_t problem;

	source->kind = TABLE;
	if (start[strspn(start, " \t\r\n")] != '{')
		return 0;
	source->json = json_loads(start, 0, &problem);
	if (!source->json)
		return error_usage(err, "%s:%d: this JSON is damaged: %s", source->path,
				   problem.line, problem.text);
	if (json_object_get(source->json, "verdict") && json_object_get(source->json, "format"))
		source->kind = RESULT;
	else if (is_memtier_output(source->json))
		source->kind = MEMTIER;
	return 0;
}

static void source_free(struct source *source)
{
	free(source->path);
	free(source->label);
	free(source->text);
	json_decref(source->json);
}

static int load(struct source *source, struct error *err)
{
	auto_text struct text text = {};

	if (file_load(AT_FDCWD, source->path, MAX_INPUT_SIZE, &text)) {
		bool large = errno == EFBIG;

		error_sys_as(err, STATUS_USAGE, "cannot read %s", source->path);
		return large ? error_fix(err, "split it into files of up to 256M") : -1;
	}
	if (strlen(text_str(&text)) != text.length) {
		error_usage(err, "%s is not plain text", source->path);
		return error_fix(err, "from a spreadsheet, save it as \"CSV UTF-8\"");
	}
	source->text = text_steal(&text);
	return classify(source, err);
}

/* A file that was only come across need not be ours. */
static int add_file(struct search *search, const char *path, bool named)
{
	struct source source = { .path = xstrdup(path), .input = search->input };
	int result = load(&source, search->err);
	bool foreign = !result && !named && source.kind == TABLE && !is_samples_table(source.text);

	if (foreign)
		samples_warn(search->samples, "%s holds no samples, and is not used", path);
	if (result || foreign) {
		source_free(&source);
		return result;
	}
	source.label = search->label ? xstrdup(search->label) : NULL;
	search->sources = xrealloc(search->sources, (search->count + 1) * sizeof(source));
	search->sources[search->count++] = source;
	return 0;
}

static bool may_hold_samples(const char *name)
{
	const char *suffix = strrchr(name, '.') ?: "";

	return !strcasecmp(suffix, ".json") || !strcasecmp(suffix, ".csv") ||
	       !strcasecmp(suffix, ".tsv");
}

/* Adds its files, and its folders to @queue. A result's folder has nothing else for us. */
static int add_entries(struct search *search, const char *folder, struct strv *queue)
{
	auto_free char *own = xasprintf("%s/result.json", folder);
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
		    (is_result && !streq(entry->d_name, "result.json")) || stat(path, &status) ||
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
	size_t before = search->count;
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
	strv_add(&queue, path);
	for (size_t i = 0; i < queue.count; i++)
		if (add_entries(search, queue.items[i], &queue))
			return -1;
	if (search->count == before)
		samples_warn(search->samples,
			     "%s holds no result, or none that was not given before", path);
	return 0;
}

/* Labels may hold = too, as those of --vary do. */
static int add_input(struct search *search, const char *input)
{
	auto_free char *label = xstrdup(input);
	char *equals = access(input, F_OK) ? strchr(label + !!*label, '=') : NULL;
	auto_json json_t *text = NULL;

	while (equals && access(equals + 1, F_OK))
		equals = strchr(equals + 1, '=');
	if (equals)
		*equals = '\0';
	text = json_text(label);
	search->label = equals ? json_string_value(text) : NULL;
	return add_path(search, equals ? equals + 1 : input);
}

enum naming {
	BY_FOLDER,
	BY_STEM,
	BY_NAME,
	NAMINGS
};

static char *name_from_path(const char *path, enum naming naming)
{
	auto_free char *whole = realpath(path, NULL) ?: xstrdup(path);
	char *name = xstrdup(basename(naming == BY_FOLDER ? dirname(whole) : whole));
	char *end = naming == BY_FOLDER ? NULL : strrchr(name, '.');
	auto_json json_t *text = NULL;

	if (end && naming == BY_STEM) {
		while (end > name + 1 && isdigit((unsigned char)end[-1]))
			end--;
		end -= end > name + 1 && strchr("-_ .", end[-1]);
	}
	if (end && end > name)
		*end = '\0';
	text = json_text(name);
	free(name);
	return xstrdup(json_string_value(text));
}

/* memtier's files have no label. They get the first kind of name that tells any of them apart. */
static void name_memtier_files(struct search *search)
{
	for (enum naming naming = 0; naming < NAMINGS; naming++) {
		auto_free char *first = NULL;
		bool distinct = naming == BY_NAME;

		for (struct source *it = search->sources; it < search->sources + search->count;
		     it++) {
			auto_free char *name = it->kind == MEMTIER && !it->label ?
						       name_from_path(it->path, naming) :
						       NULL;

			if (name && !first)
				first = xstrdup(name);
			distinct |= name && !streq(name, first);
		}
		for (struct source *it = search->sources;
		     distinct && it < search->sources + search->count; it++)
			if (it->kind == MEMTIER && !it->label)
				it->label = name_from_path(it->path, naming);
	}
}

/* Within an input, the oldest comes first and so is the base. */
static int in_order(const void *left, const void *right)
{
	const struct source *a = left, *b = right;

	if (a->input != b->input)
		return a->input < b->input ? -1 : 1;
	return strcmp(json_get_text(a->json, "started"), json_get_text(b->json, "started")) ?:
		       strverscmp(a->path, b->path);
}

static int read_source(struct samples *samples, const struct source *source, struct error *err)
{
	if (source->kind == TABLE)
		return read_table(samples, source->text, source->path, source->label, err);
	if ((source->kind == RESULT ? read_result : read_memtier)(samples, source->json,
								  source->path, source->label, err))
		return error_wrap(err, "%s", source->path);
	return 0;
}

int samples_load(struct samples *samples, const struct strv *inputs, struct error *err)
{
	struct search search = { .samples = samples, .seen = json_object(), .err = err };
	int result = 0;

	for (; !result && search.input < inputs->count; search.input++)
		result = add_input(&search, inputs->items[search.input]);
	name_memtier_files(&search);
	if (search.count)
		qsort(search.sources, search.count, sizeof(*search.sources), in_order);
	else if (!result)
		result = error_usage(
			err,
			"there is nothing to read: give result folders, memtier's JSON, or CSV");
	for (size_t i = 0; i < search.count; i++) {
		result = result ?: read_source(samples, &search.sources[i], err);
		source_free(&search.sources[i]);
	}
	free(search.sources);
	json_decref(search.seen);
	return result;
}
