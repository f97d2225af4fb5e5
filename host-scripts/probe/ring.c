// SPDX-License-Identifier: MIT
/* Maps perf's ring buffers, and reads their records. */
#include "probe/ring.h"

#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "support/bind.h"

#define LONGEST_RECORD 2048
/* That of the workload "cost", so that it runs whenever that pauses, and never preempts it. */
#define READER_PRIORITY 1

const struct perf_event_attr ring_attributes = {
	.sample_period = 1,
	.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
};

uint64_t trace_sample_field(const struct trace_sample *sample, size_t offset)
{
	uint64_t value = 0;

	if (offset + sizeof(value) <= sample->size)
		memcpy(&value, sample->fields + offset, sizeof(value));
	return value;
}

int rings_map(struct rings *rings, size_t size, const struct tracepoint *event, ring_taker *take,
	      void *context, struct error *err)
{
	*rings = (struct rings){ xcalloc(event->cpus, sizeof(void *)), event->fds, event->cpus,
				 MAX(size, (size_t)getpagesize()),     take,	   context };
	for (size_t cpu = 0; cpu < rings->cpus; cpu++) {
		void *map;

		if (rings->fds[cpu] < 0)
			continue;
		map = mmap(NULL, getpagesize() + rings->size, PROT_READ | PROT_WRITE, MAP_SHARED,
			   rings->fds[cpu], 0);
		if (map == MAP_FAILED)
			return error_sys(err, "cannot map a perf buffer");
		rings->maps[cpu] = map;
	}
	return 0;
}

int rings_share(const struct rings *rings, const struct tracepoint *event, struct error *err)
{
	for (size_t cpu = 0; cpu < MIN(rings->cpus, event->cpus); cpu++)
		if (rings->maps[cpu] &&
		    ioctl(event->fds[cpu], PERF_EVENT_IOC_SET_OUTPUT, rings->fds[cpu]))
			return error_sys(err, "cannot share a perf buffer");
	return 0;
}

/* A record may run past the buffer's end, and go on at its start. Its header never does. */
static void drain(const struct rings *rings, size_t cpu)
{
	struct perf_event_mmap_page *map = rings->maps[cpu];
	const char *data = (const char *)map + map->data_offset;
	uint64_t head = __atomic_load_n(&map->data_head, __ATOMIC_ACQUIRE);
	uint64_t whole[LONGEST_RECORD / sizeof(uint64_t)];

	for (uint64_t tail = map->data_tail; tail != head;) {
		size_t at = tail & (rings->size - 1), before_end = rings->size - at;
		const struct perf_event_header *record = (const void *)(data + at);

		tail += record->size;
		if (record->size > before_end && record->size <= sizeof(whole)) {
			memcpy(whole, record, before_end);
			memcpy((char *)whole + before_end, data, record->size - before_end);
			rings->take(rings->context, cpu, (const void *)whole);
		} else if (record->size <= before_end) {
			rings->take(rings->context, cpu, record);
		}
	}
	__atomic_store_n(&map->data_tail, head, __ATOMIC_RELEASE);
}

void rings_drain(const struct rings *rings)
{
	for (size_t cpu = 0; cpu < rings->cpus; cpu++)
		if (rings->maps[cpu])
			drain(rings, cpu);
}

static void *be_reader(void *context)
{
	const struct rings *rings = context;
	auto_free struct pollfd *fds = xcalloc(rings->cpus + 1, sizeof(*fds));

	bind_priority(0, READER_PRIORITY);
	for (size_t cpu = 0; cpu <= rings->cpus; cpu++)
		fds[cpu] = (struct pollfd){ cpu < rings->cpus ? rings->fds[cpu] : rings->stop,
					    POLLIN };
	while (!fds[rings->cpus].revents) {
		poll(fds, rings->cpus + 1, -1);
		for (size_t cpu = 0; cpu < rings->cpus; cpu++) {
			if (fds[cpu].revents & POLLIN)
				drain(rings, cpu);
			else if (fds[cpu].revents)
				fds[cpu].fd = -1;
		}
	}
	return NULL;
}

/* Signals are for the launcher's main thread. */
int rings_start_reader(struct rings *rings, struct error *err)
{
	sigset_t all, old;
	int errnum;

	rings->stop = eventfd(0, EFD_CLOEXEC);
	if (rings->stop < 0)
		return error_sys(err, "cannot make an eventfd");
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);
	errnum = pthread_create(&rings->reader, NULL, be_reader, rings);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	rings->has_reader = !errnum;
	if (!errnum)
		return 0;
	close_fd(&rings->stop);
	errno = errnum;
	return error_sys(err, "cannot start the thread that reads perf's buffers");
}

void rings_unmap(struct rings *rings)
{
	if (rings->has_reader) {
		eventfd_write(rings->stop, 1);
		pthread_join(rings->reader, NULL);
		close_fd(&rings->stop);
	}
	rings_drain(rings);
	for (size_t cpu = 0; cpu < rings->cpus; cpu++)
		if (rings->maps[cpu])
			munmap(rings->maps[cpu], getpagesize() + rings->size);
	free((void *)rings->maps);
	*rings = (struct rings){};
}
