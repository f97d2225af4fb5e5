// SPDX-License-Identifier: MIT
/* KVM's MMU-notifier tracepoints. */
#include <inttypes.h>

#include "host/probes/probe.h"

static const struct {
	const char *prefix, *name;
	bool required;
} counters[TRACE_COUNTERS] = {
	[TRACE_AGE] = { "host", "kvm_age_hva" },
	[TRACE_TEST_AGE] = { "host", "kvm_test_age_hva" },
	[TRACE_UNMAP] = { "host", "kvm_unmap_hva_range" },
	[TRACE_GUEST_AGE] = { "guest", "kvm_age_hva", true },
};

static bool is_ours(const struct probes *probes, size_t counter)
{
	return probes->what == (counter == TRACE_GUEST_AGE ? PROBED_GUEST : PROBED_HOST);
}

static int open_trace(struct probes *probes, struct error *err)
{
	for (size_t i = 0; i < TRACE_COUNTERS; i++) {
		auto_free char *name = xasprintf("kvm/%s", counters[i].name);

		if (is_ours(probes, i) && tracepoint_open(&probes->traces[i], name, NULL, err) &&
		    (counters[i].required || errno != ENOENT))
			return -1;
	}
	return 0;
}

/* The tracepoint fires before any memslot lookup, so QEMU's own heap and other guests count too. */
static int attach_trace(struct probes *probes, pid_t qemu, uint64_t ram, uint64_t ram_size,
			struct error *err)
{
	auto_free char *filter =
		xasprintf("end > 0x%" PRIx64 " && start < 0x%" PRIx64, ram, ram + ram_size);

	return tracepoint_filter(&probes->traces[TRACE_GUEST_AGE], filter, err);
}

static void read_trace(const struct probes *probes, struct sample *sample)
{
	for (size_t i = 0; i < TRACE_COUNTERS; i++) {
		struct reading *reading;

		if (!is_ours(probes, i))
			continue;
		reading = sample_add(sample, counters[i].prefix, counters[i].name, "events", NULL);
		if (!probes->traces[i].fds)
			reading->lack = "this kernel lacks the tracepoint";
		else if (!tracepoint_count(&probes->traces[i], &reading->value))
			reading->lack = "its perf counter cannot be read";
	}
}

static void close_trace(struct probes *probes)
{
	for (size_t i = 0; i < TRACE_COUNTERS; i++)
		tracepoint_close(&probes->traces[i]);
}

const struct probe trace_probe = {
	.open = open_trace, .attach = attach_trace, .read = read_trace, .close = close_trace
};
