/* SPDX-License-Identifier: MIT */
/*
 * Kernels and selftests that are built from source, in the cache. libexec/ does the work. What a
 * process gets from these functions stays in the cache until that process ends.
 */
#ifndef KERNEL_BUILD_H
#define KERNEL_BUILD_H

#include "arch/arch.h"
#include "common/strv.h"
#include "support/progress.h"

/* Each member stands for the flag or argument of its name. */
struct build_order {
	const char *source;   /* a checkout, a folder, or apt:VERSION */
	const char *revision; /* NULL, one revision, or a range */
	struct strv patches, configs;
};

/* One state of a source. */
struct source_step {
	char *tree; /* git's id of it */
	char *title;
};

struct kernel_source {
	char *entry;			   /* its folder in the cache */
	LIST_OF(struct source_step) steps; /* the base, and then the state after each patch */
};

/* Free @source after a failure too. */
int source_import(struct kernel_source *source, const struct build_order *order,
		  struct progress *progress, struct error *err);
/* Finds the source of the build tree @tree, as one step. */
int source_of_build(struct kernel_source *source, const char *tree, struct progress *progress,
		    struct error *err);
void source_free(struct kernel_source *source);

#define auto_source __attribute__((cleanup(source_free)))

static inline const struct source_step *source_tip(const struct kernel_source *source)
{
	return source->steps.items[source->steps.count - 1];
}

/* The diff from the base to the tip. NULL on failure. */
char *source_diff(const struct kernel_source *source, struct error *err);

/*
 * Adds copies of the files that the values of --config stand for, in the order in which they are
 * merged. A process reads each file once, so a later edit changes nothing.
 */
int build_list_fragments(struct strv *files, const struct strv *configs, const struct arch *arch,
			 struct error *err);
/* The SHA-256 of what was read for a value of --config, or NULL for a built-in name. */
char *build_hash_config(const char *name);
/* Returns a folder that --kernel takes, or NULL. It is STATUS_FAIL if the code does not compile. */
char *build_kernel(const struct kernel_source *source, const struct source_step *step,
		   const struct arch *arch, const struct strv *fragments, struct progress *progress,
		   struct error *err);
/* Whether @kernel is such a folder. */
bool build_is_ours(const char *kernel);
/* One of the files that build-kernel leaves in it, or NULL. */
char *build_read_record(const char *kernel, const char *name, struct error *err);
/*
 * Builds @kernel again, with gcov's counters in the objects @outputs, and notes which lines of
 * @files those have compiled. It returns as build_kernel() does.
 */
char *build_with_counters(const char *kernel, const struct arch *arch, const struct strv *outputs,
			  const struct strv *files, struct progress *progress, struct error *err);
/*
 * Returns what libexec/compile-file prints, or NULL. @arch is a folder of arch/, and @triplet may
 * be "". It is STATUS_FAIL if the code does not compile.
 */
char *build_file(const struct kernel_source *source, const struct source_step *step,
		 const char *arch, const char *triplet, const char *file, const struct strv *lines,
		 struct progress *progress, struct error *err);
/* Adds an item such as "CONFIG_MIGRATION is y, not n" for each option that did not take. */
void build_list_unmet(const char *kernel, struct strv *options);
/* If @path lies in the cache of builds, it stays there until this process ends. */
void build_hold(const char *path);
/*
 * Builds those of @names that the tip has for @arch, and adds their paths to @found. Without
 * @names, it adds every name that there is.
 */
int build_selftests(const struct kernel_source *source, const struct arch *arch,
		    const char *sysroot, const struct strv *names, struct strv *found,
		    struct progress *progress, struct error *err);

#endif
