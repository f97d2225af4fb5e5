/* SPDX-License-Identifier: MIT */
/* The value of host.set: words of the form PATH=VALUE, with quotes as in a shell. */
#ifndef SCENARIO_HOST_SET_H
#define SCENARIO_HOST_SET_H

#include "common/error.h"
#include "common/list.h"

#define HOST_SET "host.set"

struct host_entry {
	char *path, *value;
};

typedef LIST_OF(struct host_entry) host_entry_list;

/* Refuses all that can be seen to be wrong without the kernel that is to be set. */
int host_set_check(const char *text, struct error *err);
int host_set_check_path(const char *path, struct error *err);

/* Adds the entries, in their order. Of two for one file, only the later stays. */
void host_set_list(host_entry_list *entries, const char *text);
void host_entries_free(host_entry_list *entries);
#define auto_host_entries __attribute__((cleanup(host_entries_free)))

bool host_set_names(const char *text, const char *path);
/* Whether both name the same file. */
bool host_sets_overlap(const char *a, const char *b);

#endif
