/* SPDX-License-Identifier: MIT */
/* The parsers that the table of flags names. Each stores what @text says in @field. */
#ifndef LOAD_FLAG_VALUES_H
#define LOAD_FLAG_VALUES_H

#include "loadgen/memcached/flags.h"

typedef int flag_setter(const struct flag *flag, const char *text, void *field, struct error *err);

flag_setter set_true, set_string, set_count, set_real, set_positive, set_requests, set_family;
flag_setter set_protocol, set_engine, set_ratio, set_key_patterns, set_size_pattern;
flag_setter set_range, set_range_list, set_size_list, set_percentiles;

#endif
