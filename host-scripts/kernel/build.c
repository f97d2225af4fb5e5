// SPDX-License-Identifier: MIT
/* Calls the scripts that import a kernel's source and build from it, and reads what they print. */
#include "kernel/build.h"

#include "common/file.h"
#include "common/units.h"
#include "kernel/hold.h"
#include "kernel/input-copy.h"
#include "support/file-hash.h"
#include "support/paths.h"
#include "support/tool.h"

/* In a folder from build_kernel(): "TREE ENTRY", and a line for each option that did not take. */
#define ORIGIN "origin"
#define UNMET "unmet"
#define FRAGMENTS "fragments"

/* The scripts apply the same limits to what they unpack. */
static const struct input_kind patch_kind = { "--patch", "patch", 64 * MIB };
/* build-kernel knows the lab's fragments by their stem. They serve many versions of Linux. */
static const struct input_kind lab_kind = { "--config", "lab", 4 * MIB };
static const struct input_kind config_kind = { "--config", "config", 4 * MIB };

struct fragment {
	char *name;
	char *copy;
};

/* Those that this process has read. */
static LIST_OF(struct fragment) fragments_read;

static char *run_script(const char *script, const struct strv *args, struct progress *progress,
			struct error *err)
{
	const char *holder = hold_folder(err);
	auto_strv struct strv all = {};

	if (!holder)
		return NULL;
	strv_add(&all, holder);
	strv_concat(&all, args);
	return tool_fill_cache(script, BUILD_CACHE, (const char *const *)all.items, progress, err);
}

/* @line is "TREE TITLE". */
static void add_step(struct kernel_source *source, const char *line)
{
	int tree = (int)strcspn(line, " \n");
	const char *title = line + tree + (line[tree] == ' ');

	*list_add(&source->steps) = (struct source_step){
		xasprintf("%.*s", tree, line),
		make_printable(xasprintf("%.*s", (int)strcspn(title, "\n"), title)),
	};
}

/* Adds what to call the patch, and where to read it. */
static int add_patch(struct strv *args, const char *name, struct error *err)
{
	struct stat status;
	bool folder = !streq(name, "-") && !stat(name, &status) && S_ISDIR(status.st_mode);
	auto_free char *path = folder ? realpath(name, NULL) : input_copy(name, &patch_kind, err);

	if (!path)
		return folder ? error_sys_as(err, STATUS_USAGE, "--patch: cannot read %s", name) :
				-1;
	strv_add_all(args, input_title(name), path);
	return 0;
}

int source_import(struct kernel_source *source, const struct build_order *order,
		  struct progress *progress, struct error *err)
{
	const struct arch *own = host_arch(err);
	auto_strv struct strv args = {};
	auto_free char *lines = NULL;

	*source = (struct kernel_source){};
	if (!own)
		return -1;
	strv_add_all(&args, own->debian_name, order->source, order->revision ?: "");
	strv_for_each(name, &order->patches)
		if (add_patch(&args, name, err))
			return -1;
	lines = run_script("import-source", &args, progress, err);
	if (!lines)
		return -1;
	source->entry = xasprintf("%.*s", (int)strcspn(lines, "\n"), lines);
	for_each_line(line, next_line(lines))
		add_step(source, line);
	return source->steps.count ? 0 : error_set(err, STATUS_ERROR, "import-source gave no tree");
}

int source_of_build(struct kernel_source *source, const char *tree, struct progress *progress,
		    struct error *err)
{
	auto_free char *path = xasprintf("%s/" ORIGIN, tree), *origin = file_read(AT_FDCWD, path);
	/* A build with O= links to its source. */
	auto_free char *link = path_if_there("%s/source", tree);

	if (!origin || !strchr(origin, ' '))
		return source_import(source, &(struct build_order){ link ?: tree }, progress, err);
	*source = (struct kernel_source){ xstrdup(strchr(origin, ' ') + 1) };
	add_step(source, origin);
	return hold_entry(source->entry, err);
}

void source_free(struct kernel_source *source)
{
	list_for_each(step, &source->steps) {
		free(step->tree);
		free(step->title);
	}
	list_free(&source->steps);
	free(source->entry);
}

char *source_diff(const struct kernel_source *source, struct error *err)
{
	auto_free char *git = xasprintf("--git-dir=%s/git", source->entry);
	auto_strv struct strv argv = {};

	strv_add_all(&argv, "git", git, "-c", "core.quotePath=false", "-c",
		     "diff.suppressBlankEmpty=false", "diff-tree", "-r", "--find-renames",
		     "--unified=3", source->steps.items[0]->tree, source_tip(source)->tree);
	return tool_run(&argv, NULL, err);
}

static int read_fragment(const char *name, const struct input_kind *kind, struct error *err)
{
	auto_free char *copy = input_copy(name, kind, err), *said = NULL;
	auto_strv struct strv args = {};

	if (!copy)
		return -1;
	strv_add_all(&args, input_title(name), copy);
	said = run_script("read-fragment", &args, NULL, err);
	if (!said)
		return -1;
	*list_add(&fragments_read) = (struct fragment){ xstrdup(name), xstrdup(copy) };
	return 0;
}

static int add_file(struct strv *files, const char *name, const struct input_kind *kind,
		    struct error *err)
{
	if (!list_find(&fragments_read, name) && read_fragment(name, kind, err))
		return -1;
	strv_add(files, list_find(&fragments_read, name)->copy);
	return 0;
}

static int add_own(struct strv *files, const char *name, const struct input_kind *kind,
		   struct error *err)
{
	auto_free char *path = path_of_own(name, err);

	return path ? add_file(files, path, kind, err) : -1;
}

static bool can_read(const char *name)
{
	struct stat status;

	return streq(name, "-") || list_find(&fragments_read, name) ||
	       (!stat(name, &status) && !S_ISDIR(status.st_mode) && !access(name, R_OK));
}

static int add_fragment(struct strv *files, const char *name, const struct arch *arch,
			struct error *err)
{
	if (streq(name, "lab"))
		return add_own(files, arch->lab.fragment, &lab_kind, err) ?:
			       add_own(files, "kernel-configs/tools.config", &lab_kind, err);
	if (streq(name, "debug"))
		return add_own(files, "kernel-configs/debug.config", &config_kind, err);
	if (streq(name, "locks"))
		return add_own(files, "kernel-configs/locks.config", &config_kind, err);
	if (!can_read(name))
		return error_usage(
			err, "--config: \"%s\" is not lab, debug, locks or a readable file", name);
	return add_file(files, name, &config_kind, err);
}

int build_list_fragments(struct strv *files, const struct strv *configs, const struct arch *arch,
			 struct error *err)
{
	if (!strv_contains(configs, "lab") && add_fragment(files, "lab", arch, err))
		return -1;
	strv_for_each(name, configs)
		if (add_fragment(files, name, arch, err))
			return -1;
	return 0;
}

char *build_hash_config(const char *name)
{
	const struct fragment *fragment = list_find(&fragments_read, name);

	return fragment ? file_sha256(fragment->copy) : NULL;
}

/* @cover is "", or a folder of lists. */
static char *build(const struct kernel_source *source, const struct source_step *step,
		   const struct arch *arch, const char *cover, const struct strv *fragments,
		   struct progress *progress, struct error *err)
{
	auto_strv struct strv args = {};

	strv_add_all(&args, source->entry, step->tree, arch->kernel_name, arch->triplet,
		     arch->built_image, cover);
	strv_concat(&args, fragments);
	return run_script("build-kernel", &args, progress, err);
}

char *build_kernel(const struct kernel_source *source, const struct source_step *step,
		   const struct arch *arch, const struct strv *fragments, struct progress *progress,
		   struct error *err)
{
	progress_step(progress, "building for %s: %.50s", arch->name, step->title);
	return build(source, step, arch, "", fragments, progress, err);
}

char *build_read_record(const char *kernel, const char *name, struct error *err)
{
	auto_free char *path = xasprintf("%s/%s", kernel, name);
	auto_text struct text text = {};

	if (!file_load(AT_FDCWD, path, GIB, &text))
		return text_steal(&text);
	error_sys(err, "cannot read %s", path);
	return NULL;
}

bool build_is_ours(const char *kernel)
{
	auto_free char *path = path_if_there("%s/" FRAGMENTS "/order", kernel);

	return path;
}

static int write_list(const char *folder, const char *name, const struct strv *items,
		      struct error *err)
{
	auto_free char *path = xasprintf("%s/%s", folder, name);
	auto_close int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	auto_text struct text lines = {};

	strv_for_each(item, items)
		text_addf(&lines, "%s\n", item);
	return fd < 0 || write_all(fd, text_str(&lines), lines.length) ?
		       error_sys(err, "cannot write %s", path) :
		       0;
}

char *build_with_counters(const char *kernel, const struct arch *arch, const struct strv *outputs,
			  const struct strv *files, struct progress *progress, struct error *err)
{
	auto_free char *order = build_read_record(kernel, FRAGMENTS "/order", err);
	const char *cover = order ? hold_folder(err) : NULL;
	auto_source struct kernel_source source = {};
	auto_strv struct strv fragments = {};

	if (!cover || source_of_build(&source, kernel, progress, err) ||
	    write_list(cover, "outputs", outputs, err) || write_list(cover, "files", files, err))
		return NULL;
	for_each_line(line, order)
		strv_addf(&fragments, "%s/" FRAGMENTS "/%.*s", kernel, (int)strcspn(line, "\n"),
			  line);
	progress_step(progress, "building for %s, with gcov's counters in %zu object%s", arch->name,
		      outputs->count, plural(outputs->count));
	return build(&source, source_tip(&source), arch, cover, &fragments, progress, err);
}

char *build_file(const struct kernel_source *source, const struct source_step *step,
		 const char *arch, const char *triplet, const char *file, const struct strv *lines,
		 struct progress *progress, struct error *err)
{
	auto_strv struct strv args = {};

	strv_add_all(&args, source->entry, source->steps.items[0]->tree, step->tree, arch, triplet,
		     file);
	strv_concat(&args, lines);
	return run_script("compile-file", &args, progress, err);
}

void build_list_unmet(const char *kernel, struct strv *options)
{
	auto_free char *path = xasprintf("%s/" UNMET, kernel), *lines = file_read(AT_FDCWD, path);

	for_each_line(line, lines ? make_printable(lines) : "")
		strv_addf(options, "%.*s", (int)strcspn(line, "\n"), line);
}

void build_hold(const char *path)
{
	/* A kernel in a cache that we cannot write to is still worth booting. */
	struct error ignored;

	hold_entry(path, &ignored);
}

int build_selftests(const struct kernel_source *source, const struct arch *arch,
		    const char *sysroot, const struct strv *names, struct strv *found,
		    struct progress *progress, struct error *err)
{
	auto_strv struct strv args = {};
	auto_free char *lines = NULL;

	strv_add_all(&args, source->entry, source_tip(source)->tree, arch->kernel_name,
		     arch->triplet, sysroot);
	if (names)
		strv_concat(&args, names);
	lines = run_script("build-selftests", &args, progress, err);
	for_each_line(line, lines ?: "")
		strv_addf(found, "%.*s", (int)strcspn(line, "\n"), line);
	return lines ? 0 : -1;
}
