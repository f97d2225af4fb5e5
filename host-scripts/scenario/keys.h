/* SPDX-License-Identifier: MIT */
/* The keys of a scenario, and those of its phases. */
#ifndef SCENARIO_KEYS_H
#define SCENARIO_KEYS_H

#include "scenario/scenario.h"

void keys_set_defaults(struct scenario *scenario);
/* These fail for an unknown name, and suggest the nearest. */
int keys_check_section(const struct scenario *scenario, const char *section, struct error *err);
int keys_check_name(const struct scenario *scenario, const char *name, struct error *err);

/* The key must be known. @phase is the one that it names, if any. */
int keys_set(struct scenario *scenario, struct scenario_phase *phase, const struct setting *setting,
	     struct error *err);

/* NULL unless the rules added the key @name. */
const struct extra_key *keys_find_extra(const struct scenario *scenario, const char *name);

/* For extra keys: words with quotes as in a shell, and yes or no. */
int key_check_words(const char *value, struct error *err);
int key_check_switch(const char *value, struct error *err);

/* 1 for yes, 0 for no, and -1 for anything else. */
int truth_of(const char *value);

/* The N of a key that ends in .N, or else -1. */
long key_guest(const char *name);

#endif
