/* SPDX-License-Identifier: MIT */
/* A scenario's [variant NAME] sections, of which the key scenario.variant chooses one. */
#ifndef SCENARIO_VARIANTS_H
#define SCENARIO_VARIANTS_H

#include "scenario/scenario.h"

/* NULL for "all" and "none". */
const struct variant *variant_chosen(const struct scenario *scenario);

/* Adds the names of the variants, if each is yet to be run. */
void variants_list(const struct scenario *scenario, struct strv *names);

/* Fails with STATUS_SKIP if only a lab, or a host booted otherwise than by @cmdline, can run it. */
int variant_check_native(const struct scenario *scenario, const char *cmdline, struct error *err);

#endif
