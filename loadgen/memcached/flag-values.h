/* SPDX-License-Identifier: MIT */
/* The parsers that the table of flags names. Each stores what @text says in @field. */
#ifndef LOAD_FLAG_VALUES_H
#define LOAD_FLAG_VALUES_H

#include "common/flags.h"
#include "loadgen/memcached/load-settings.h"

flag_setter set_positive, set_requests, set_family;
flag_setter set_protocol, set_engine, set_ratio, set_key_patterns, set_size_pattern;
flag_setter set_range, set_range_list, set_size_list, set_percentiles;

#endif
