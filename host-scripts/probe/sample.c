// SPDX-License-Identifier: MIT
/* Builds samples, does sums with them, and records them. */
#include "probe/sample.h"

#include <assert.h>
#include <stdio.h>

#include "common/file.h"

struct reading *sample_add(struct sample *sample, const char *prefix, const char *name,
			   const char *unit, const char *missing)
{
	struct reading *reading = &sample->readings[sample->count++];

	assert(sample->count <= MAX_READINGS);
	*reading = (struct reading){ .unit = unit, .missing = missing };
	snprintf(reading->name, sizeof(reading->name), "%s.%s", prefix, name);
	return reading;
}

void sample_add_keyed(struct sample *sample, const char *prefix, int dir, const char *path,
		      const struct counter *counters)
{
	auto_free char *text = file_read(dir, path);
	const char *missing = text || errno == ENOENT ? "this kernel does not count it" :
							"its file cannot be read";

	for (const struct counter *counter = counters; counter->name; counter++) {
		struct reading *reading =
			sample_add(sample, prefix, counter->name, counter->unit, missing);

		reading->level = counter->level;
		if (keyed_number(text ?: "", counter->name, &reading->value))
			reading->missing = NULL;
	}
}

void sample_subtract(struct sample *later, const struct sample *earlier)
{
	later->time -= earlier->time;
	for (size_t i = 0; i < later->count; i++) {
		struct reading *reading = &later->readings[i];

		if (reading->level || reading->missing)
			continue;
		reading->missing = earlier->readings[i].missing;
		if (reading->value < earlier->readings[i].value)
			reading->missing = "something reset the counter meanwhile";
		reading->value -= earlier->readings[i].value;
	}
}

int sample_get(const struct sample *sample, const char *name, uint64_t *value, struct error *err)
{
	const struct reading *reading = sample->readings, *end = reading + sample->count;

	while (reading < end && !streq(reading->name, name))
		reading++;
	if (reading == end || reading->missing)
		return error_set(err, STATUS_INVALID, "%s could not be measured: %s", name,
				 reading == end ? "no probe reads it" : reading->missing);
	*value = reading->value;
	return 0;
}

/*
 * memory.stat has pswpin only from Linux 6.13. Before that, workingset_refault_anon misses most of
 * them on 6.1 with MGLRU, and pgmajfault misses readahead. zswpin counts only those from
 * zswap. All three err low, so take the largest.
 */
const char *sample_swap_ins(const struct sample *sample, uint64_t *pages)
{
	uint64_t refaults = 0, faults = 0, file = 0, from_zswap = 0;
	struct error absent;
	bool counted;

	sample_get(sample, "cgroup.zswpin", &from_zswap, &absent);
	if (!sample_get(sample, "cgroup.pswpin", pages, &absent)) {
		*pages += from_zswap;
		return from_zswap ? "pswpin+zswpin" : "pswpin";
	}
	counted = !sample_get(sample, "cgroup.workingset_refault_anon", &refaults, &absent);
	counted |= !sample_get(sample, "cgroup.pgmajfault", &faults, &absent);
	sample_get(sample, "cgroup.workingset_refault_file", &file, &absent);
	faults -= MIN(faults, file);
	*pages = MAX(refaults, faults);
	if (from_zswap > *pages) {
		*pages = from_zswap;
		return "zswpin";
	}
	return !counted ? NULL : refaults >= faults ? "workingset_refault_anon" : "pgmajfault";
}

void sample_record(const struct sample *sample, struct result *result, const char *phase)
{
	uint64_t pages;
	bool counted = sample_swap_ins(sample, &pages);

	for (const struct reading *it = sample->readings; it < sample->readings + sample->count;
	     it++)
		result_measure(result, phase,
			       &(struct metric){ it->name, it->unit, .timed = streq(it->unit, "us"),
						 .cpu_time = has_suffix(it->name, "_cpu_us") },
			       number_count(it->value), it->missing);
	result_measure(result, phase, &(struct metric){ "guest.swap_ins", "pages" },
		       number_count(pages), counted ? NULL : "memory.stat has no counter of them");
}

void sample_add_up(struct sample *sum, const struct sample *part)
{
	for (const struct reading *reading = part->readings; reading < part->readings + part->count;
	     reading++) {
		struct reading *same = sum->readings;

		while (same < sum->readings + sum->count && !streq(same->name, reading->name))
			same++;
		if (same < sum->readings + sum->count) {
			same->value += reading->value;
			same->missing = same->missing ?: reading->missing;
		} else {
			assert(sum->count < MAX_READINGS);
			sum->readings[sum->count++] = *reading;
		}
	}
}
