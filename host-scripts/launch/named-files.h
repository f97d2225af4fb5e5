/* SPDX-License-Identifier: MIT */
/* The files of the user's that a scenario names. */
#ifndef LAUNCH_NAMED_FILES_H
#define LAUNCH_NAMED_FILES_H

#include "image/bundle.h"
#include "scenario/scenario.h"

/* Fails with STATUS_USAGE. @bundle is NULL unless the images are ready-made. */
int named_files_check(const struct scenario *scenario, const struct bundle *bundle, bool native,
		      struct error *err);

#endif
