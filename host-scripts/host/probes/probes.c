// SPDX-License-Identifier: MIT
#include <assert.h>
#include <stdio.h>

#include "common/clock.h"
#include "common/file.h"
#include "host/probes/probe.h"

static const struct probe *const table[] = { &vmstat_probe, &trace_probe, &memcg_probe,
					     &psi_probe,    &kvm_probe,	  &cpu_probe };

int probes_open(struct probes *probes, const struct arch *arch, enum probed what, int cgroup,
		struct error *err)
{
	*probes = (struct probes){ .arch = arch, .what = what, .cgroup = cgroup, .kvm_stats = -1 };
	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		if (table[i]->open && table[i]->open(probes, err))
			return -1;
	return 0;
}

int probes_attach(struct probes *probes, pid_t qemu, uint64_t ram, uint64_t ram_size,
		  struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		if (table[i]->attach && table[i]->attach(probes, qemu, ram, ram_size, err))
			return -1;
	return 0;
}

void probes_read(const struct probes *probes, struct sample *sample)
{
	sample->count = 0;
	sample->time = clock_ns();
	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		table[i]->read(probes, sample);
}

void probes_close(struct probes *probes)
{
	/* All zeroes: they were never opened. */
	if (!probes->arch)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(table); i++)
		if (table[i]->close)
			table[i]->close(probes);
}

struct reading *sample_add(struct sample *sample, const char *prefix, const char *name,
			   const char *unit, const char *lack)
{
	struct reading *reading = &sample->readings[sample->count++];

	assert(sample->count <= MAX_READINGS);
	*reading = (struct reading){ .unit = unit, .lack = lack };
	snprintf(reading->name, sizeof(reading->name), "%s.%s", prefix, name);
	return reading;
}

void sample_add_keyed(struct sample *sample, const char *prefix, int dir, const char *path,
		      const struct counter *counters)
{
	auto_free char *text = file_read(dir, path);

	for (const struct counter *counter = counters; counter->name; counter++) {
		struct reading *reading = sample_add(sample, prefix, counter->name, counter->unit,
						     "this kernel does not count it");

		reading->level = counter->level;
		if (keyed_number(text ?: "", counter->name, &reading->value))
			reading->lack = NULL;
	}
}

void sample_subtract(struct sample *later, const struct sample *earlier)
{
	later->time -= earlier->time;
	for (size_t i = 0; i < later->count; i++) {
		struct reading *reading = &later->readings[i];

		if (reading->level || reading->lack)
			continue;
		reading->lack = earlier->readings[i].lack;
		if (reading->value < earlier->readings[i].value)
			reading->lack = "something reset the counter meanwhile";
		reading->value -= earlier->readings[i].value;
	}
}

bool sample_find(const struct sample *sample, const char *name, uint64_t *value)
{
	for (size_t i = 0; i < sample->count; i++) {
		if (!sample->readings[i].lack && streq(sample->readings[i].name, name)) {
			*value = sample->readings[i].value;
			return true;
		}
	}
	return false;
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
			same->lack = same->lack ?: reading->lack;
		} else {
			assert(sum->count < MAX_READINGS);
			sum->readings[sum->count++] = *reading;
		}
	}
}
