/* SPDX-License-Identifier: MIT */
/* The keys of a scenario, and those of its phases. */
#ifndef PLAN_KEYS_H
#define PLAN_KEYS_H

#include "plan/scenario.h"

void keys_set_defaults(struct scenario *scenario);
/* These fail for an unknown name, and suggest the nearest. */
int keys_check_section(const char *section, struct error *err);
int keys_check_name(const char *name, struct error *err);
int keys_check_in_phase(const char *phase, const char *name, struct error *err);
/* @name must be known. @value must last as long as @scenario. */
int keys_set(struct scenario *scenario, const char *name, const char *value, struct error *err);
int keys_set_in_phase(struct scenario_phase *phase, const char *name, const char *value,
		      struct error *err);

#endif
