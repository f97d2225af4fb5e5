// SPDX-License-Identifier: MIT
/*
 * Time lost waiting for memory.
 *
 *	some avg10=0.00 avg60=0.00 avg300=0.00 total=MICROSECONDS
 *	full avg10=0.00 avg60=0.00 avg300=0.00 total=MICROSECONDS
 */
#include "common/file.h"
#include "probe/probe.h"

static void read_pressure(struct sample *sample, const char *prefix, int dir, const char *path)
{
	static const char *const kinds[][2] = { { "some", "psi_some_us" },
						{ "full", "psi_full_us" } };
	auto_free char *text = file_read(dir, path);

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct reading *reading = sample_add(sample, prefix, kinds[i][1], "us",
						     "PSI is off; it needs CONFIG_PSI and psi=1");
		auto_free char *line = keyed_string(text ?: "", kinds[i][0]);
		const char *total = line ? strstr(line, "total=") : NULL;

		if (total && keyed_number(total, "total", &reading->value))
			reading->missing = NULL;
	}
}

static void read_psi(struct probe *probe, struct sample *sample)
{
	if (probe->site->scope != PROBE_HOST)
		read_pressure(sample, "cgroup", probe->site->cgroup, "memory.pressure");
	else
		read_pressure(sample, "host", AT_FDCWD, "/proc/pressure/memory");
}

const struct probe_ops psi_probe = { .scope = PROBE_HOST | PROBE_CGROUP, .read = read_psi };
