/* SPDX-License-Identifier: MIT */
/* From a run specification to a plan. Nothing here starts or changes anything. */
#ifndef LAUNCH_SETUP_H
#define LAUNCH_SETUP_H

#include "image/image.h"
#include "launch/spec.h"

/* It must not move. */
struct setup {
	const struct run_spec *spec;
	struct scenario scenario;
	struct strv checks; /* their names, if the task has any */
	struct bundle bundle;
	struct image_order order;
	const struct facts *known; /* this machine's, if the caller has read them already */
	struct facts facts;
	struct plan plan;
};

/* Checks all that @spec names, as far as can be without a download. Returns NULL on failure. */
struct setup *setup_load(const struct run_spec *spec, struct error *err);
void setup_free(struct setup **setup);

#define auto_setup __attribute__((cleanup(setup_free)))

/* Call one of these two, once. The second also returns what --dry-run prints, or else NULL. */
int setup_plan(struct setup *setup, struct error *err);
char *setup_describe(struct setup *setup, struct error *err);

#endif
