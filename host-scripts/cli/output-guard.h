/* SPDX-License-Identifier: MIT */
/* Keeps the files that flags such as --junit name from replacing anything but an earlier report. */
#ifndef CLI_OUTPUT_GUARD_H
#define CLI_OUTPUT_GUARD_H

#include "cli/arguments.h"

/* Whether each may be written, and can be, before the hours that a run may take. */
int outputs_check(const struct arguments *arguments, struct error *err);

#endif
