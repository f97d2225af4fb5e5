// SPDX-License-Identifier: MIT
#include "host/probes/mmu-lock.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include "common/text.h"
#include "common/units.h"
#include "host/kprobe.h"

#define MEMSLOTS KPROBE_SYSTEM "/memslots"
/* After the common fields and the probe's own address. */
#define FIRST_ARGUMENT 16
#define MEMSLOT_RING_SIZE (64 * KIB)
#define WAIT_RING_SIZE (512 * KIB)

/* They record nothing until they have a filter. */
static int open_waits(struct lock_watch *watch, struct error *err)
{
	struct tracepoint old_begin = watch->begin, old_end = watch->end;
	struct perf_event_attr attr = ring_attributes;
	int result;

	attr.disabled = true;
	watch->end = (struct tracepoint){};
	rings_unmap(&watch->rings);
	result = tracepoint_open(&watch->begin, "lock/contention_begin", &attr, err) ?:
			 tracepoint_open(&watch->end, "lock/contention_end", &attr, err);
	/* Only now, so that the kernel's text stays patched. */
	tracepoint_close(&old_begin);
	tracepoint_close(&old_end);
	return result;
}

int lock_watch_open(struct lock_watch *watch, struct journal *journal, struct error *err)
{
	*watch = (struct lock_watch){ .kvms = json_object() };
	if (open_waits(watch, err))
		return error_fix(err, "it came with Linux 5.19");
	if (kprobe_add(journal, MEMSLOTS, "kvm_arch_commit_memory_region $arg1", err) ||
	    tracepoint_open(&watch->memslots, MEMSLOTS, &ring_attributes, err))
		return -1;
	return rings_map(&watch->memslot_rings, MEMSLOT_RING_SIZE, &watch->memslots, NULL, err);
}

static int start_recording(const struct tracepoint *tracepoint, const char *filter,
			   struct error *err)
{
	if (tracepoint_filter(tracepoint, filter, err))
		return -1;
	for (size_t cpu = 0; cpu < tracepoint->cpus; cpu++)
		if (tracepoint->fds[cpu] >= 0 &&
		    ioctl(tracepoint->fds[cpu], PERF_EVENT_IOC_ENABLE, 0))
			return error_sys(err, "cannot start a perf counter");
	return 0;
}

int lock_watch_attach(struct lock_watch *watch, const pid_t *qemus, size_t count, struct error *err)
{
	auto_text struct text filter = {};

	lock_watch_poll(watch);
	for (size_t i = 0; i < count; i++) {
		auto_free char *pid = xasprintf("%d", qemus[i]);

		if (!*json_get_text(watch->kvms, pid))
			return error_set(err, STATUS_SKIP, "the lock of guest %zu was not found",
					 i);
		text_addf(&filter, "%slock_addr == %s", i ? " || " : "",
			  json_get_text(watch->kvms, pid));
	}
	json_object_clear(watch->kvms);
	if (open_waits(watch, err) ||
	    rings_map(&watch->rings, WAIT_RING_SIZE, &watch->begin, &watch->end, err))
		return -1;
	free(watch->waiting);
	watch->waiting = xcalloc(watch->rings.cpus, sizeof(*watch->waiting));
	watch->waits = (struct lock_waits){};
	return start_recording(&watch->end, text_str(&filter), err) ?:
		       start_recording(&watch->begin, text_str(&filter), err);
}

static void take_memslot(struct lock_watch *watch, const struct ring_record *record)
{
	char pid[16], address[24];
	uint64_t kvm;

	memcpy(&kvm, record->fields + FIRST_ARGUMENT, sizeof(kvm));
	snprintf(pid, sizeof(pid), "%" PRIu32, record->pid);
	snprintf(address, sizeof(address), "0x%" PRIx64, kvm);
	json_set_text(watch->kvms, pid, address);
}

/* The lock spins, so a wait ends on the CPU where it began. */
static void take_wait(struct lock_watch *watch, struct ring_record *waiting,
		      const struct ring_record *record)
{
	uint16_t type;

	memcpy(&type, record->fields, sizeof(type));
	if (type == watch->begin.id) {
		*waiting = *record;
	} else if (waiting->time && waiting->tid == record->tid) {
		watch->waits.timed++;
		watch->waits.ns += record->time - waiting->time;
		waiting->time = 0;
	}
}

void lock_watch_poll(struct lock_watch *watch)
{
	struct ring_record record;

	for (size_t cpu = 0; cpu < watch->memslot_rings.cpus; cpu++)
		while (rings_next(&watch->memslot_rings, cpu, &record))
			take_memslot(watch, &record);
	/* At most a buffer's worth, or a busy CPU would keep us here. */
	for (size_t cpu = 0; cpu < watch->rings.cpus; cpu++)
		for (size_t n = WAIT_RING_SIZE / 32; n && rings_next(&watch->rings, cpu, &record);
		     n--)
			take_wait(watch, &watch->waiting[cpu], &record);
}

struct lock_waits lock_watch_read(struct lock_watch *watch)
{
	lock_watch_poll(watch);
	tracepoint_count(&watch->begin, &watch->waits.contentions);
	return watch->waits;
}

void lock_watch_close(struct lock_watch *watch)
{
	rings_unmap(&watch->memslot_rings);
	rings_unmap(&watch->rings);
	tracepoint_close(&watch->memslots);
	tracepoint_close(&watch->begin);
	tracepoint_close(&watch->end);
	json_decref(watch->kvms);
	free(watch->waiting);
	*watch = (struct lock_watch){};
}
