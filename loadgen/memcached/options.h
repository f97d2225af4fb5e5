/* SPDX-License-Identifier: MIT */
/* kvmpress-load's command line. The launcher's planner reads phases with it too. */
#ifndef LOAD_OPTIONS_H
#define LOAD_OPTIONS_H

#include <stdio.h>

#include "common/strv.h"
#include "loadgen/memcached/load-settings.h"

/* @args ends with NULL and does not include the program's name. Fails with STATUS_USAGE. */
int load_options_parse(struct load_options *options, char *const *args, struct error *err);
/*
 * Takes the flag with the long name @name out of @args, however it is spelt there, and unless
 * @value is NULL appends it anew. A flag that takes no value is given "".
 */
void load_args_set(struct strv *args, const char *name, const char *value);
/* Adds a line for each flag that is valid, but will not do what it seems to. */
void load_options_warn(const struct load_options *options, struct strv *warnings);

static inline uint64_t load_client_count(const struct load_options *options)
{
	return options->threads * options->clients;
}

/* The keys that client @index uses: its own block under pattern P, else all. */
struct range load_client_keys(const struct load_options *options, uint64_t index);
/* How many requests it sends; UINT64_MAX under --test-time. */
uint64_t load_client_requests(const struct load_options *options, uint64_t index);
/* The least and the greatest size of a value. */
struct range load_value_sizes(const struct load_options *options);

#endif
