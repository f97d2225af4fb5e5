/* SPDX-License-Identifier: MIT */
/* The source of one built kernel: its files, what was compiled from them, and their counts. */
#ifndef COVERAGE_SOURCES_H
#define COVERAGE_SOURCES_H

#include "common/json.h"
#include "common/text.h"
#include "coverage/outline.h"
#include "kernel/build.h"
#include "result/coverage.h"

/* What gcov says of a line, over all objects and runs. */
struct line_count {
	bool has_code;
	bool is_live;	/* no #if leaves it out; known only for the watched files */
	bool ran_whole; /* every block of it ran */
	uint64_t runs;
	uint64_t jumps;	   /* of its last branch, those that did not fall through */
	struct ways *ways; /* its branches; may be NULL */
};

struct source_file {
	char *name;
	const char *readers; /* the indexes of the outputs that read it; "" if none did */
	const char *text;    /* NULL until it is loaded */
	size_t size;
	struct outline outline; /* these two are there once it has been opened */
	struct line_count *counts;
	bool is_counted; /* an object with counters has read it */
};

struct sources {
	const char *entry, *tree;
	struct progress *progress;
	LIST_OF(struct source_file) files;
	json_t *places; /* each file's index, by its name */
	struct strv outputs;
	struct strv texts; /* that the files point into */
};

/* @kernel is a folder from build_kernel(), or NULL for a tree alone. Free @sources in any case. */
int sources_init(struct sources *sources, const char *entry, const char *tree, const char *kernel,
		 struct progress *progress, struct error *err);
void sources_free(struct sources *sources);

#define auto_sources __attribute__((cleanup(sources_free)))

/* NULL if no output has read it, and nobody has added it. */
struct source_file *sources_find(const struct sources *sources, const char *name);
struct source_file *sources_add(struct sources *sources, const char *name);

/* Loads the files in @names or, if that is NULL, all. One that the tree lacks is empty. */
int sources_load(struct sources *sources, const struct strv *names, struct error *err);
/* Gives a loaded file its outline and its counts, unless it has them. */
const struct outline *source_open(struct source_file *file);

/* Walks the indexes in source_file.readers. */
bool next_reader(const char **at, size_t limit, size_t *index);

#define for_each_reader(index, sources, file)          \
	for (const char *index##_at = (file)->readers; \
	     next_reader(&index##_at, (sources)->outputs.count, &(index));)

static inline bool is_assembly(const char *name)
{
	return has_suffix(name, ".S") && !has_suffix(name, ".lds.S");
}

#endif
