// SPDX-License-Identifier: MIT
/* Opens and reads the perf counters of a tracepoint. */
#include "probe/tracepoint.h"

#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "common/file.h"
#include "kernelfs/kernelfs.h"

/* sysconf() counts the CPUs, but their numbers may have gaps. The list ends with the highest. */
static size_t cpu_numbers(void)
{
	auto_free char *list = file_read(AT_FDCWD, "/sys/devices/system/cpu/online");
	size_t end = list ? strlen(list) : 0;

	while (end && !strchr(",-", list[end - 1]))
		end--;
	return list ? strtoul(list + end, NULL, 10) + 1 : (size_t)sysconf(_SC_NPROCESSORS_CONF);
}

static bool find_id(const char *name, uint64_t *id)
{
	auto_free char *path = xasprintf("events/%s/id", name);
	auto_close int tracefs = kernelfs_open("tracefs");

	return file_read_number(tracefs, path, id);
}

bool tracepoint_exists(const char *name)
{
	uint64_t id;

	return find_id(name, &id);
}

int tracepoint_open_event(struct tracepoint *tracepoint, const struct perf_event_attr *attributes,
			  const char *name, struct error *err)
{
	struct perf_event_attr attr = *attributes;
	size_t cpus = cpu_numbers();

	attr.size = sizeof(attr);
	*tracepoint = (struct tracepoint){ xcalloc(cpus, sizeof(int)), .id = attr.config };
	while (tracepoint->cpus < cpus) {
		int fd = (int)syscall(SYS_perf_event_open, &attr, -1, (int)tracepoint->cpus, -1,
				      PERF_FLAG_FD_CLOEXEC);

		tracepoint->fds[tracepoint->cpus++] = fd;
		/* That is what an offline CPU gives. */
		if (fd < 0 && errno != ENODEV) {
			error_sys_as(err, STATUS_SKIP, "cannot count %s", name);
			error_fix(err, "the kernel needs CONFIG_PERF_EVENTS");
			errno = EINVAL;
			return -1;
		}
	}
	return 0;
}

int tracepoint_open(struct tracepoint *tracepoint, const char *name,
		    const struct perf_event_attr *more, struct error *err)
{
	struct perf_event_attr attr = more ? *more : (struct perf_event_attr){};
	auto_free char *title = xasprintf("the tracepoint %s", name);
	uint64_t id;

	*tracepoint = (struct tracepoint){};
	if (!find_id(name, &id)) {
		error_set(err, STATUS_SKIP, "this kernel has no tracepoint %s", name);
		errno = ENOENT;
		return -1;
	}
	attr.type = PERF_TYPE_TRACEPOINT;
	attr.config = id;
	return tracepoint_open_event(tracepoint, &attr, title, err);
}

int tracepoint_enable(const struct tracepoint *tracepoint, struct error *err)
{
	for (size_t cpu = 0; cpu < tracepoint->cpus; cpu++)
		if (tracepoint->fds[cpu] >= 0 &&
		    ioctl(tracepoint->fds[cpu], PERF_EVENT_IOC_ENABLE, 0))
			return error_sys(err, "cannot start a perf counter");
	return 0;
}

void tracepoint_disable(const struct tracepoint *tracepoint)
{
	for (size_t cpu = 0; cpu < tracepoint->cpus; cpu++)
		if (tracepoint->fds[cpu] >= 0)
			ioctl(tracepoint->fds[cpu], PERF_EVENT_IOC_DISABLE, 0);
}

int tracepoint_filter(const struct tracepoint *tracepoint, const char *filter, struct error *err)
{
	for (size_t cpu = 0; cpu < tracepoint->cpus; cpu++)
		if (tracepoint->fds[cpu] >= 0 &&
		    ioctl(tracepoint->fds[cpu], PERF_EVENT_IOC_SET_FILTER, filter))
			return error_sys_as(err, STATUS_SKIP,
					    "cannot filter a tracepoint by \"%s\"", filter);
	return 0;
}

const char *tracepoint_count(const struct tracepoint *tracepoint, uint64_t *count)
{
	*count = 0;
	for (size_t cpu = 0; cpu < tracepoint->cpus; cpu++) {
		uint64_t part = 0;

		if (tracepoint->fds[cpu] >= 0 &&
		    read(tracepoint->fds[cpu], &part, sizeof(part)) != sizeof(part))
			return "its perf counter cannot be read";
		*count += part;
	}
	return tracepoint->fds ? NULL : "this kernel lacks the tracepoint";
}

void tracepoint_close(struct tracepoint *tracepoint)
{
	for (size_t cpu = 0; cpu < tracepoint->cpus; cpu++)
		close_fd(&tracepoint->fds[cpu]);
	free(tracepoint->fds);
	*tracepoint = (struct tracepoint){};
}
