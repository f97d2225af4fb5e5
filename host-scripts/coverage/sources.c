// SPDX-License-Identifier: MIT
/* Reads what build-kernel has noted about a kernel's files, and takes their text from git. */
#include "coverage/sources.h"

#include <sys/mman.h>

#include "common/file.h"
#include "common/units.h"
#include "support/tool.h"

struct source_file *sources_find(const struct sources *sources, const char *name)
{
	json_t *place = json_object_get(sources->places, name);

	return place ? sources->files.items[json_integer_value(place)] : NULL;
}

struct source_file *sources_add(struct sources *sources, const char *name)
{
	struct source_file *file = sources_find(sources, name);

	if (file)
		return file;
	json_object_set_new_nocheck(sources->places, name,
				    json_integer((json_int_t)sources->files.count));
	file = list_add(&sources->files);
	*file = (struct source_file){ xstrdup(name), "" };
	return file;
}

static char *keep(struct sources *sources, char *text)
{
	strv_add(&sources->texts, text);
	free(text);
	return sources->texts.items[sources->texts.count - 1];
}

int sources_init(struct sources *sources, const char *entry, const char *tree, const char *kernel,
		 struct progress *progress, struct error *err)
{
	auto_free char *outputs = NULL;
	char *readers;

	*sources = (struct sources){ entry, tree, progress, .places = json_object() };
	if (!kernel)
		return 0;
	if (!(outputs = build_read_record(kernel, "outputs", err)) ||
	    !(readers = build_read_record(kernel, "readers", err)))
		return -1;
	for_each_line(line, outputs)
		strv_addf(&sources->outputs, "%.*s", (int)strcspn(line, "\n"), line);
	for (char *rest = keep(sources, readers), *line; (line = strsep(&rest, "\n")) && *line;) {
		const char *name = strsep(&line, " ");

		sources_add(sources, name)->readers = line ?: "";
	}
	return 0;
}

void sources_free(struct sources *sources)
{
	list_for_each(file, &sources->files) {
		for (size_t i = 0; file->counts && i <= file->outline.count; i++)
			free(file->counts[i].ways);
		free(file->counts);
		outline_free(&file->outline);
		free(file->name);
	}
	list_free(&sources->files);
	json_decref(sources->places);
	strv_free(&sources->outputs);
	strv_free(&sources->texts);
}

bool next_reader(const char **at, size_t limit, size_t *index)
{
	const char *start = *at;

	*index = strtoul(start, (char **)at, 10);
	return *at != start && *index < limit;
}

/* git gives "ID blob SIZE", the text and a newline, or else "NAME missing". */
static const char *take_blob(struct source_file *file, const char *at, const char *end)
{
	const char *kind = strchrnul(at, ' '), *size = skip_prefix(kind, " blob ");

	file->text = next_line(at);
	file->size = size ? MIN(strtoul(size, NULL, 10), (size_t)(end - file->text)) : 0;
	return size ? MIN(file->text + file->size + 1, end) : file->text;
}

int sources_load(struct sources *sources, const struct strv *names, struct error *err)
{
	auto_free char *git = xasprintf("--git-dir=%s/git", sources->entry);
	auto_close int input = memfd_create("names", MFD_CLOEXEC);
	auto_strv struct strv argv = {}, wanted = {};
	auto_text struct text list = {};
	const char *at, *end;
	char *blobs;

	for (size_t i = 0; i < (names ? names->count : sources->files.count); i++) {
		const char *name = names ? names->items[i] : sources->files.items[i]->name;

		if (sources_add(sources, name)->text)
			continue;
		strv_add(&wanted, name);
		text_addf(&list, "%s:%s\n", sources->tree, name);
	}
	if (!wanted.count)
		return 0;
	if (input < 0 || write_all(input, list.data, list.length) || lseek(input, 0, SEEK_SET))
		return error_sys(err, "cannot list the kernel's files");
	if (access(sources->entry, F_OK)) {
		error_usage(err, "the kernel's source has been dropped from the cache");
		return error_fix(err, "run kvmpress build again");
	}
	strv_add_all(&argv, "git", git, "cat-file", "--batch");
	blobs = tool_feed(&argv, input, sources->progress, err);
	if (!blobs)
		return -1;
	at = keep(sources, blobs);
	end = strchr(at, '\0');
	strv_for_each(name, &wanted) {
		if (at == end)
			return error_usage(
				err, "a file of the source, at or before %s, is not text", name);
		at = take_blob(sources_find(sources, name), at, end);
	}
	return 0;
}

const struct outline *source_open(struct source_file *file)
{
	if (!file->counts) {
		outline_read(&file->outline, file->text, file->size, is_assembly(file->name));
		file->counts = xcalloc(file->outline.count + 2, sizeof(*file->counts));
	}
	return &file->outline;
}
