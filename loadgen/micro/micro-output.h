/* SPDX-License-Identifier: MIT */
/* kvmpress-micro's output when it runs without the launcher. */
#ifndef MICRO_OUTPUT_H
#define MICRO_OUTPUT_H

#include "common/json.h"
#include "loadgen/micro/options.h"

/* Prints a table, or with --json an object. */
void output_print(const struct micro_options *options, json_t *results);

#endif
