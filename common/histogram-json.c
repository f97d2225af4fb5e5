// SPDX-License-Identifier: MIT
/*
 * Converts a histogram to and from JSON of this form:
 *
 *	{ "min": 812, "max": 90211, "sum": 1.5e9, "buckets": [LEAST_VALUE, COUNT, ...] }
 */
#include "common/histogram-json.h"

json_t *histogram_to_json(const struct histogram *histogram)
{
	json_t *buckets = json_array();

	for (size_t i = histogram_bucket(histogram->min); i <= histogram_bucket(histogram->max);
	     i++) {
		if (!histogram->buckets[i])
			continue;
		json_array_append_new(buckets, json_integer((json_int_t)histogram_bucket_least(i)));
		json_array_append_new(buckets, json_integer((json_int_t)histogram->buckets[i]));
	}
	return json_pack("{s:I, s:I, s:f, s:o}", "min", (json_int_t)histogram->min, "max",
			 (json_int_t)histogram->max, "sum", histogram->sum, "buckets", buckets);
}

static bool read_count(const json_t *json, uint64_t *count)
{
	*count = json_integer_value(json);
	return json_is_integer(json) && json_integer_value(json) >= 0;
}

bool histogram_merge_json(struct histogram *histogram, const json_t *json)
{
	auto_free struct histogram *part = xcalloc(1, sizeof(*part));
	const json_t *buckets = json_object_get(json, "buckets");
	struct number sum = json_number_at(json, "sum");

	if (!read_count(json_object_get(json, "min"), &part->min) ||
	    !read_count(json_object_get(json, "max"), &part->max) || !sum.known)
		return false;
	part->sum = sum.value;
	for (size_t i = 0; i < json_array_size(buckets); i += 2) {
		uint64_t least, count;
		size_t bucket;

		if (!read_count(json_array_get(buckets, i), &least) ||
		    !read_count(json_array_get(buckets, i + 1), &count))
			return false;
		bucket = histogram_bucket(least);
		if (bucket < histogram_bucket(part->min) || bucket > histogram_bucket(part->max) ||
		    __builtin_add_overflow(part->count, count, &part->count))
			return false;
		part->buckets[bucket] += count;
	}
	if (!json_is_array(buckets) || part->count > UINT64_MAX - histogram->count)
		return false;
	histogram_merge(histogram, part);
	return true;
}
