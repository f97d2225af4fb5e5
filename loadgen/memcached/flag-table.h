/* SPDX-License-Identifier: MIT */
/* The table of kvmpress-load's flags. */
#ifndef LOAD_FLAG_TABLE_H
#define LOAD_FLAG_TABLE_H

#include "common/flags.h"

extern const struct flag_parser load_flags;

void load_print_help(void);

#endif
