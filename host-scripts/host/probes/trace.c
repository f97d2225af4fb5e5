// SPDX-License-Identifier: MIT
/*
 * KVM's MMU-notifier tracepoints, counted with perf. They fire in whichever task reclaims, so each
 * has a counter for every CPU and none for a process. They are opened once, before any guest runs:
 * patching the kernel's text later would disturb what is measured.
 */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "common/file.h"
#include "host/kernelfs.h"
#include "host/probes/probe.h"

static const struct {
	const char *prefix, *name;
	bool required;
} counters[TRACE_COUNTERS] = {
	[TRACE_AGE] = { "host", "kvm_age_hva", true },
	[TRACE_TEST_AGE] = { "host", "kvm_test_age_hva" },
	[TRACE_UNMAP] = { "host", "kvm_unmap_hva_range" },
	[TRACE_GUEST_AGE] = { "guest", "kvm_age_hva", true },
};

static bool is_ours(const struct probes *probes, size_t counter)
{
	return (counter == TRACE_GUEST_AGE) == probes_are_of_guest(probes);
}

static int open_counter(struct probes *probes, size_t counter, int tracefs, struct error *err)
{
	auto_free char *path = xasprintf("events/kvm/%s/id", counters[counter].name);
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr) };
	uint64_t id;
	int *fds;

	if (!file_read_number(tracefs, path, &id))
		return counters[counter].required ?
			       error_sys_as(err, STATUS_SKIP, "cannot read %s in tracefs", path) :
			       0;
	attr.config = id;
	fds = probes->trace_fds[counter] = xcalloc(probes->cpus, sizeof(*fds));
	memset(fds, -1, probes->cpus * sizeof(*fds));
	for (size_t cpu = 0; cpu < probes->cpus; cpu++) {
		fds[cpu] = (int)syscall(SYS_perf_event_open, &attr, -1, (int)cpu, -1,
					PERF_FLAG_FD_CLOEXEC);
		/* That is what an offline CPU gives. */
		if (fds[cpu] < 0 && errno != ENODEV) {
			error_sys_as(err, STATUS_SKIP, "cannot count kvm:%s",
				     counters[counter].name);
			return error_fix(err, "the kernel needs CONFIG_PERF_EVENTS");
		}
	}
	return 0;
}

/* sysconf() counts the CPUs, but their numbers may have gaps. The list ends with the highest. */
static size_t cpu_numbers(void)
{
	auto_free char *list = file_read(AT_FDCWD, "/sys/devices/system/cpu/online");
	size_t end = list ? strlen(list) : 0;

	while (end && !strchr(",-", list[end - 1]))
		end--;
	return list ? strtoul(list + end, NULL, 10) + 1 : (size_t)sysconf(_SC_NPROCESSORS_CONF);
}

static int open_trace(struct probes *probes, struct error *err)
{
	auto_close int tracefs = kernelfs_open("tracefs");

	probes->cpus = cpu_numbers();
	for (size_t i = 0; i < TRACE_COUNTERS; i++)
		if (is_ours(probes, i) && open_counter(probes, i, tracefs, err))
			return -1;
	return 0;
}

/* The tracepoint fires before any memslot lookup, so QEMU's own heap and other guests count too. */
static int attach_trace(struct probes *probes, pid_t qemu, uint64_t ram, uint64_t ram_size,
			struct error *err)
{
	auto_free char *filter =
		xasprintf("end > 0x%" PRIx64 " && start < 0x%" PRIx64, ram, ram + ram_size);
	const int *fds = probes->trace_fds[TRACE_GUEST_AGE];

	for (size_t cpu = 0; cpu < probes->cpus; cpu++)
		if (fds[cpu] >= 0 && ioctl(fds[cpu], PERF_EVENT_IOC_SET_FILTER, filter))
			return error_sys_as(err, STATUS_SKIP,
					    "cannot filter kvm:kvm_age_hva by \"%s\"", filter);
	return 0;
}

static void read_trace(const struct probes *probes, struct sample *sample)
{
	for (size_t i = 0; i < TRACE_COUNTERS; i++) {
		const int *fds = probes->trace_fds[i];
		struct reading *reading;

		if (!is_ours(probes, i))
			continue;
		reading = sample_add(sample, counters[i].prefix, counters[i].name, "events",
				     fds ? NULL : "this kernel lacks the tracepoint");
		for (size_t cpu = 0; fds && cpu < probes->cpus; cpu++) {
			uint64_t count = 0;

			if (fds[cpu] >= 0 && read(fds[cpu], &count, sizeof(count)) != sizeof(count))
				reading->lack = "its perf counter cannot be read";
			reading->value += count;
		}
	}
}

static void close_trace(struct probes *probes)
{
	for (size_t i = 0; i < TRACE_COUNTERS; i++) {
		for (size_t cpu = 0; probes->trace_fds[i] && cpu < probes->cpus; cpu++)
			close_fd(&probes->trace_fds[i][cpu]);
		free(probes->trace_fds[i]);
		probes->trace_fds[i] = NULL;
	}
}

const struct probe trace_probe = {
	.open = open_trace, .attach = attach_trace, .read = read_trace, .close = close_trace
};
