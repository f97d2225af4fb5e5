/* SPDX-License-Identifier: MIT */
/* How much memory memcached 1.6 takes for its items, with its default slab classes. */
#ifndef PLAN_FOOTPRINT_H
#define PLAN_FOOTPRINT_H

#include "loadgen/memcached/options.h"

/* The size that memcached's -I bounds. */
uint64_t item_size(uint64_t key_length, uint64_t value_size);
/* An item's share of a slab page, averaged over the sizes that @load stores. */
double item_cost(const struct load_options *load);
uint64_t hash_table_size(uint64_t items);

uint64_t longest_key(const struct load_options *load);
double mean_value_size(const struct load_options *load);

#endif
