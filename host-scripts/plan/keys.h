/* SPDX-License-Identifier: MIT */
/* The keys of a scenario, but for those of its phases. */
#ifndef PLAN_KEYS_H
#define PLAN_KEYS_H

#include "plan/scenario.h"

void keys_set_defaults(struct scenario *scenario);
/* These fail for an unknown name, and suggest the nearest. */
int keys_check_section(const char *section, struct error *err);
int keys_check_name(const char *name, struct error *err);
/* @name must be known. @value must last as long as @scenario. */
int keys_set(struct scenario *scenario, const char *name, const char *value, struct error *err);

#endif
