/* SPDX-License-Identifier: MIT */
/*
 * Values that are incompressible and follow from the key, the size and a seed, with the same bytes
 * on every architecture. Every word depends on its offset, so no page can pass for another.
 */
#ifndef LOAD_VALUE_H
#define LOAD_VALUE_H

#include "loadgen/memcached/stream.h"

void value_fill(char *value, size_t size, const struct key *key, uint64_t seed);
bool value_intact(const char *value, size_t size, const struct key *key, uint64_t seed);
/* For a value that is not intact: names the key and the offset, and what the damage looks like. */
char *value_describe_damage(const char *value, size_t size, const struct key *key, uint64_t seed);

#endif
