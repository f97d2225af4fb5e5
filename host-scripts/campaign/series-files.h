/* SPDX-License-Identifier: MIT */
/* Sees to it that every file which a series touches is compiled, and finds its new warnings. */
#ifndef CAMPAIGN_SERIES_FILES_H
#define CAMPAIGN_SERIES_FILES_H

#include "coverage/measure.h"
#include "result/series-result.h"

/* A file that a lab's kernel lacks, in whole or in part. */
struct left_out_file {
	char *name;
	struct strv
		lines; /* the numbers of the changed ones under an #if; none for the whole file */
};

typedef LIST_OF(struct left_out_file) left_out_list;

/*
 * Notes in @result which files the measured kernel has, and adds the others to @files. A file of
 * another architecture is left to that one's lab if it is among @planned, which are names.
 */
void series_files_sort(struct series_result *result, const struct measurement *tip,
		       const struct strv *planned, left_out_list *files);
/* Compiles @files as they are after @step. It is STATUS_FAIL if one does not compile. */
int series_files_compile(struct series_result *result, const left_out_list *files,
			 const struct kernel_source *source, const struct source_step *step,
			 const struct arch *arch, struct progress *progress, struct error *err);
void series_files_free(left_out_list *files);

/* Adds the warnings that the build of @tip has and that of @base has not. */
int series_compare_warnings(struct series_result *result, const char *base, const char *tip,
			    struct error *err);

#endif
