// SPDX-License-Identifier: MIT
/* Refuses an output that would replace an input, a result or another output. */
#include "cli/output-guard.h"

#include <fnmatch.h>
#include <libgen.h>

#include "common/file.h"
#include "common/shared-path.h"
#include "image/bundle.h"

/* What compare finds in a folder, what a result is made of, and scenarios. */
#define DATA_FILES "@(*.json|*.jsonl|*.csv|*.tsv|*.ini)"
#define RESULT_FILES \
	"@(result.json|series.jsonl|scenario.ini|plan.txt|ab.txt|series.txt|coverage.*|*.log)"
#define OUR_REPORTS "@(<\\?xml|### kvmpress|<!DOCTYPE html)*"

/* The path, and what may follow a LABEL= or a KEY=, alone or in a list. */
static void add_paths(struct strv *paths, const char *word)
{
	for (const char *at = word; at; at = strchr(at, '=') ? strchr(at, '=') + 1 : NULL) {
		strv_add(paths, at);
		if (at != word)
			strv_split_list(paths, at);
	}
}

static void list_inputs(const struct arguments *arguments, struct strv *paths)
{
	const struct strv *const lists[] = {
		&arguments->line.words,	   &arguments->ab.kernels,    &arguments->ab.varied,
		&arguments->ab.sweeps,	   &arguments->matrix,	      &arguments->spec.overrides,
		&arguments->build.patches, &arguments->build.configs, NULL,
	};

	for_each_entry(list, lists)
		strv_for_each(word, list)
			add_paths(paths, word);
	strv_add_all(paths, arguments->spec.image ?: getenv(BUNDLE_VARIABLE));
}

static bool lies_in(const char *path, const char *folder)
{
	const char *rest = skip_prefix(path, folder);

	return rest && (*rest == '/' || has_suffix(folder, "/")) &&
	       !strchr(rest + strspn(rest, "/"), '/');
}

static bool lies_below(const char *path, const char *folder)
{
	auto_free char *file = realpath(path, NULL), *top = realpath(folder, NULL);
	const char *rest = file && top ? skip_prefix(file, top) : NULL;

	return rest && *rest == '/';
}

/* Any file of a build tree or a source may be read, but for a report that was left there. */
static bool is_input(const char *path, const struct stat *status, bool is_report,
		     const struct strv *inputs)
{
	struct stat other;

	strv_for_each(input, inputs)
		if (!stat(input, &other) &&
		    (same_file(status, &other) || (!is_report && lies_below(path, input))))
			return true;
	return false;
}

/* A scenario can name a kernel, a disk or a program too, and none of those is text. */
static bool is_precious(const char *path, const struct strv *inputs)
{
	auto_close int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	auto_free char *real = realpath(path, NULL);
	char head[4096] = "";
	struct stat status;
	ssize_t size;

	if (!real || stat(path, &status) || !(S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)))
		return false;
	size = read(fd, head, sizeof(head) - 1);
	return (ssize_t)strlen(head) < size ||
	       !fnmatch(DATA_FILES, basename(real), FNM_EXTMATCH | FNM_CASEFOLD) ||
	       is_input(path, &status, !size || !fnmatch(OUR_REPORTS, head, FNM_EXTMATCH), inputs);
}

/* It may lie in the folder of -o, which is not there yet. */
static int check(const char *flag, const char *path, const char *output, const struct strv *inputs,
		 struct error *err)
{
	auto_free char *copy = xstrdup(path ?: "");
	bool in_output = path && output && lies_in(path, output);
	struct stat status;

	if (!path)
		return 0;
	if (shared_path_check(path, err))
		return error_wrap(err, "%s", flag);
	if (!stat(path, &status) && S_ISDIR(status.st_mode))
		return error_usage(err, "%s: %s is a folder; name a file", flag, path);
	if (is_precious(path, inputs) ||
	    (in_output && !fnmatch(RESULT_FILES, strrchr(path, '/') + 1, FNM_EXTMATCH)))
		return error_usage(err, "%s would overwrite %s; put a name of its own after it",
				   flag, path);
	if (!in_output && access(path, W_OK) &&
	    (errno != ENOENT || access(dirname(copy), W_OK | X_OK)))
		return error_sys_as(err, STATUS_USAGE, "%s: cannot write %s", flag, path);
	return 0;
}

/* Two may go to one terminal or pipe. */
static int check_apart(const char *path, const char *other, struct error *err)
{
	struct stat first, second;

	if (!path || !other)
		return 0;
	if (stat(path, &first) ?
		    !streq(path, other) :
		    !S_ISREG(first.st_mode) || stat(other, &second) || !same_file(&first, &second))
		return 0;
	return error_usage(err, "two reports would be written to %s; give each a name of its own",
			   path);
}

int outputs_check(const struct arguments *arguments, struct error *err)
{
	const char *output = arguments->spec.output;
	auto_strv struct strv inputs = {};

	list_inputs(arguments, &inputs);
	return -(check("--junit", arguments->junit, output, &inputs, err) ||
		 check("--markdown", arguments->markdown, output, &inputs, err) ||
		 check("--html", arguments->html, NULL, &inputs, err) ||
		 check_apart(arguments->markdown, arguments->junit ?: arguments->html, err));
}
