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

/* The folders that are left out hold programs, which are no part of the kernel. */
char *source_diff(const struct kernel_source *source, struct error *err)
{
	auto_free char *git = xasprintf("--git-dir=%s/git", source->entry);
	auto_strv struct strv argv = {};

	strv_add_all(&argv, "git", git, "diff-tree", "-r", "--find-renames", "--unified=1000000",
		     source->steps.items[0]->tree, source_tip(source)->tree, "--", "*.c", "*.h",
		     ":!Documentation", ":!samples", ":!scripts", ":!tools");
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

char *build_kernel(const struct kernel_source *source, const struct source_step *step,
		   const struct arch *arch, const struct strv *fragments, struct progress *progress,
		   struct error *err)
{
	auto_strv struct strv args = {};

	progress_step(progress, "building for %s: %.50s", arch->name, step->title);
	strv_add_all(&args, source->entry, step->tree, arch->kernel_name, arch->triplet,
		     arch->built_image);
	strv_concat(&args, fragments);
	return run_script("build-kernel", &args, progress, err);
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
