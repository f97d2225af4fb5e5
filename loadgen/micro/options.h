/* SPDX-License-Identifier: MIT */
/* kvmpress-micro's command line. The planner reads it too. */
#ifndef MICRO_OPTIONS_H
#define MICRO_OPTIONS_H

#include "common/strv.h"

enum micro_kind {
	MICRO_ANON,
	MICRO_TRUNCATE,
	MICRO_CHASE,
	MICRO_OS,
	MICRO_EXEC,
	MICRO_KINDS
};

struct micro_options {
	enum micro_kind kind;
	const char *name;
	uint64_t size;
	uint64_t unit;	  /* the part of the size that one round takes */
	uint64_t threads; /* 0 for one on each CPU */
	uint64_t runtime, tries;
	uint64_t columns; /* of os, a bit for each */
	const char *folder;
	char *const *program;
	bool json, help, version;
};

/* @args ends with NULL, and must outlive @options. */
int micro_options_parse(struct micro_options *options, char *const *args, struct error *err);
void micro_print_help(void);

/* Whether the workload takes --@flag. */
bool micro_takes(const struct micro_options *options, const char *flag);
/* Replaces --@flag in @args, or adds it. */
void micro_args_set(struct strv *args, const char *flag, const char *value);

/* The most that it has in memory at once. @options must have its threads. */
uint64_t micro_memory(const struct micro_options *options);

#endif
