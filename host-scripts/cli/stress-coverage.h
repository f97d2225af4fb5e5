/* SPDX-License-Identifier: MIT */
/* kvmpress stress --coverage. */
#ifndef CLI_STRESS_COVERAGE_H
#define CLI_STRESS_COVERAGE_H

#include "cli/arguments.h"

/* Returns the exit code, or -1. */
int stress_with_coverage(const struct arguments *arguments, struct error *err);

#endif
