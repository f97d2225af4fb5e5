// SPDX-License-Identifier: MIT
/* Maps perf's ring buffers, and reads their records. */
#include "probe/ring.h"

#include <sys/ioctl.h>
#include <sys/mman.h>

const struct perf_event_attr ring_attributes = {
	.sample_period = 1,
	.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
};

int rings_map(struct rings *rings, size_t size, const struct tracepoint *first,
	      const struct tracepoint *second, struct error *err)
{
	*rings = (struct rings){ xcalloc(first->cpus, sizeof(void *)), first->cpus,
				 MAX(size, (size_t)getpagesize()) };
	for (size_t cpu = 0; cpu < rings->cpus; cpu++) {
		int fd = first->fds[cpu];
		void *map;

		if (fd < 0)
			continue;
		map = mmap(NULL, getpagesize() + rings->size, PROT_READ | PROT_WRITE, MAP_SHARED,
			   fd, 0);
		if (map == MAP_FAILED)
			return error_sys(err, "cannot map a perf buffer");
		rings->maps[cpu] = map;
		if (second && ioctl(second->fds[cpu], PERF_EVENT_IOC_SET_OUTPUT, fd))
			return error_sys(err, "cannot share a perf buffer");
	}
	return 0;
}

/* A record may run past the buffer's end, and go on at its start. */
static void copy_out(const struct perf_event_mmap_page *map, void *to, size_t count)
{
	const char *data = (const char *)map + map->data_offset;
	size_t at = map->data_tail % map->data_size, before_end = MIN(count, map->data_size - at);

	memcpy(to, data + at, before_end);
	memcpy((char *)to + before_end, data, count - before_end);
}

bool rings_next(const struct rings *rings, size_t cpu, struct ring_record *record)
{
	struct perf_event_mmap_page *map = rings->maps[cpu];

	while (map && map->data_tail != __atomic_load_n(&map->data_head, __ATOMIC_ACQUIRE)) {
		*record = (struct ring_record){};
		copy_out(map, record, sizeof(record->header));
		copy_out(map, record, MIN(record->header.size, sizeof(*record)));
		__atomic_store_n(&map->data_tail, map->data_tail + record->header.size,
				 __ATOMIC_RELEASE);
		if (record->header.type == PERF_RECORD_SAMPLE)
			return true;
	}
	return false;
}

void rings_unmap(struct rings *rings)
{
	for (size_t cpu = 0; cpu < rings->cpus; cpu++)
		if (rings->maps[cpu])
			munmap(rings->maps[cpu], getpagesize() + rings->size);
	free((void *)rings->maps);
	*rings = (struct rings){};
}
