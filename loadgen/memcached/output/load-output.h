/* SPDX-License-Identifier: MIT */
/* The results, in the forms that scripts written for memtier_benchmark read. */
#ifndef LOAD_OUTPUT_H
#define LOAD_OUTPUT_H

#include "common/json.h"
#include "loadgen/memcached/invocation.h"

/* A measurement under a heading, such as ALL STATS. */
struct section {
	char title[64];
	const struct measurement *measurement;
};

/* The rows of the table, by their names there and in the distribution. */
struct named_row {
	const char *name, *command;
	enum row row;
};

extern const struct named_row table_rows[4];

/* The settings, under memtier_benchmark's names. */
json_t *config_describe(const struct invocation *invocation);
void config_print(FILE *out, const struct invocation *invocation);
/* The three numbers that head the results. */
json_t *config_run_information(const struct load_options *options);

void table_print(FILE *out, const struct invocation *invocation, const struct section *sections,
		 size_t count);
void document_print(FILE *out, const struct invocation *invocation, const struct section *sections,
		    size_t count);
/* For --hdr-file-prefix. */
int hdr_files_write(const char *prefix, uint64_t run, const struct measurement *measurement,
		    struct error *err);

/* The fewest decimals, but at least @least, that tell @percent from its neighbours. */
int percent_decimals(double percent, int least);

FILE *output_open(const char *path, struct error *err);
/* Fails if any write did. */
int output_close(FILE *file, const char *path, struct error *err);

#endif
