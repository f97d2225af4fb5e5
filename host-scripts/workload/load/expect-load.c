// SPDX-License-Identifier: MIT
/* What a load's reads must cost a guest that cannot keep them all resident. */
#include <math.h>

#include "workload/load/load.h"

uint64_t clients_in_step(const struct load_options *load)
{
	char pattern = load->pattern.get;
	bool apart = pattern == 'P' || (pattern != 'S' && load->distinct_client_seed);

	return apart ? 1 : load_client_count(load);
}

/* The weight of the first @count ids, as an integral. */
static double zipf_weight(const struct load_options *load, double count)
{
	double from = fmax((double)load->keys.min, 1) - 0.5, power = 1 - load->zipf_exponent;

	return power ? (pow(from + count, power) - pow(from, power)) / power : log1p(count / from);
}

static double hot_share(const struct load_options *load, double kept)
{
	double keys = load->hot_keys / 100, reads = load->hot_reads / 100;
	double hot_first = kept < keys ? reads * kept / keys :
					 reads + (1 - reads) * (kept - keys) / (1 - keys);

	return fmax(hot_first, kept);
}

/* The share of gets that go to the most popular @kept share of the keys. */
static double popular_share(const struct load_options *load, double kept)
{
	double keys = (double)range_size(load->keys);
	double spread = 2 * M_SQRT2 * (load->key_stddev ?: keys / 6);

	switch (load->pattern.get) {
	case 'G':
		return erf(kept * keys / spread) / erf(keys / spread);
	case 'Z':
		return zipf_weight(load, kept * keys) / zipf_weight(load, keys);
	case 'H':
		return hot_share(load, kept);
	default:
		return kept;
	}
}

double expect_miss_share(const struct phase *phase)
{
	const struct load_phase *load = load_of(phase);
	double keys = (double)range_size(load->flags.keys), kept = 1 - load->evicted_share;
	double stored = load->stored_keys ? (double)load->stored_keys : load->items / kept;

	return 1 - fmin(stored / keys, 1) * kept;
}

static double pages_per_miss(const struct load_phase *load, uint64_t page_size)
{
	return fmax(load->value_size / (double)page_size, 1) /
	       (double)clients_in_step(&load->flags);
}

double blind_swap_ins_per_hit(const struct phase *phase, uint64_t limit, uint64_t page_size)
{
	return pages_per_miss(load_of(phase), page_size) *
	       fmax(1 - (double)limit / (double)phase->footprint, 0);
}

double expect_swap_ins_per_hit(const struct phase *phase, uint64_t limit, uint64_t page_size)
{
	const struct load_phase *load = load_of(phase);
	double resident = load->items * (double)limit / (double)phase->footprint;
	double read = fmin((double)range_size(load->flags.keys), load->items);

	if (resident >= read)
		return 0;
	return pages_per_miss(load, page_size) * (1 - popular_share(&load->flags, resident / read));
}
