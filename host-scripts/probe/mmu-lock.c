// SPDX-License-Identifier: MIT
/*
 * probe.mmu_lock: counts and times the waits for the guests' mmu_lock. The kernel's tracepoints
 * know a lock only by its address. That of mmu_lock is that of its struct kvm, which a kprobe sees
 * when QEMU gives the guest its memory.
 */
#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include "common/text.h"
#include "common/units.h"
#include "host/kprobe.h"
#include "probe/probe.h"
#include "probe/ring.h"
#include "scenario/keys.h"

#define MEMSLOTS KPROBE_SYSTEM "/memslots"
/* After the common fields and the probe's own address. */
#define FIRST_ARGUMENT 16
#define MEMSLOT_RING_SIZE (64 * KIB)
#define WAIT_RING_SIZE (512 * KIB)

/* Their addresses must fit in one of the kernel's filters. */
#define MAX_GUESTS_WATCHED 64

struct lock_waits {
	uint64_t contentions, timed, ns;
	const char *missing; /* why the first is not known, or NULL */
};

struct lock_watch {
	struct tracepoint memslots, begin, end;
	struct rings memslot_rings, rings;
	text_map kvms;		     /* the address of each process's struct kvm, by its pid */
	struct ring_record *waiting; /* for each CPU, the start of a wait that has not ended */
	struct lock_waits waits, before, after;
};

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

static int open_lock(struct probe *probe, struct error *err)
{
	struct lock_watch *watch = probe->own;

	if (open_waits(watch, err))
		return error_fix(err, "it came with Linux 5.19");
	if (kprobe_add(probe->site->journal, MEMSLOTS, "kvm_arch_commit_memory_region $arg1",
		       err)) {
		err->status = err->status == STATUS_INVALID ? STATUS_SKIP : err->status;
		return -1;
	}
	return tracepoint_open(&watch->memslots, MEMSLOTS, &ring_attributes, err) ?:
		       rings_map(&watch->memslot_rings, MEMSLOT_RING_SIZE, &watch->memslots, NULL,
				 err);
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

static void take_memslot(struct lock_watch *watch, const struct ring_record *record)
{
	char pid[16], address[24];
	uint64_t kvm;

	memcpy(&kvm, record->fields + FIRST_ARGUMENT, sizeof(kvm));
	snprintf(pid, sizeof(pid), "%" PRIu32, record->pid);
	snprintf(address, sizeof(address), "0x%" PRIx64, kvm);
	replace_string(&list_get(&watch->kvms, pid)->text, address);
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

static void poll_lock(struct probe *probe)
{
	struct lock_watch *watch = probe->own;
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

static void forget_kvms(struct lock_watch *watch)
{
	list_for_each(kvm, &watch->kvms) {
		free(kvm->name);
		free(kvm->text);
	}
	list_free(&watch->kvms);
}

static int attach_lock(struct probe *probe, struct error *err)
{
	struct lock_watch *watch = probe->own;
	auto_text struct text filter = {};

	poll_lock(probe);
	for (size_t i = 0; i < probe->site->guest_count; i++) {
		auto_free char *pid = xasprintf("%d", probe->site->guests[i].pid);
		const struct named_text *kvm = list_find(&watch->kvms, pid);

		if (!kvm)
			return error_set(err, STATUS_SKIP, "the lock of guest %zu was not found",
					 i);
		text_addf(&filter, "%slock_addr == %s", i ? " || " : "", kvm->text);
	}
	forget_kvms(watch);
	if (open_waits(watch, err) ||
	    rings_map(&watch->rings, WAIT_RING_SIZE, &watch->begin, &watch->end, err))
		return -1;
	free(watch->waiting);
	watch->waiting = xcalloc(watch->rings.cpus, sizeof(*watch->waiting));
	watch->waits = (struct lock_waits){};
	return start_recording(&watch->end, text_str(&filter), err) ?:
		       start_recording(&watch->begin, text_str(&filter), err);
}

/* At both ends of a phase, so that it leaves the waits as they were at each. */
static void mark(struct probe *probe)
{
	struct lock_watch *watch = probe->own;

	poll_lock(probe);
	watch->waits.missing = tracepoint_count(&watch->begin, &watch->waits.contentions);
	watch->before = watch->after;
	watch->after = watch->waits;
}

static void record(struct probe *probe, const char *phase, const struct sample *rise)
{
	const struct lock_watch *watch = probe->own;
	const struct lock_waits *before = &watch->before, *after = &watch->after;
	struct result *result = &probe->site->record->result;
	uint64_t contentions = after->contentions - before->contentions;
	/* Each CPU may be in a wait at the end, and a hundredth more would not show. */
	uint64_t timed = after->timed - before->timed + watch->rings.cpus + contentions / 100;
	const char *missing = before->missing ?: after->missing;

	if (!missing && !after->contentions && probe->site->arch->untraced_spinlocks)
		missing =
			"none was traced, and this architecture's spinlocks may lack the tracepoint";
	result_measure(result, phase, &(struct metric){ "mmu_lock.contentions", "events", "lower" },
		       number_count(contentions), missing);
	if (!missing && timed < contentions)
		missing = "the waits came faster than they could be read";
	result_measure(result, phase, &(struct metric){ "mmu_lock.wait_us", "us", "lower", true },
		       number_count((after->ns - before->ns) / 1000), missing);
}

static void close_lock(struct probe *probe)
{
	struct lock_watch *watch = probe->own;

	rings_unmap(&watch->memslot_rings);
	rings_unmap(&watch->rings);
	tracepoint_close(&watch->memslots);
	tracepoint_close(&watch->begin);
	tracepoint_close(&watch->end);
	forget_kvms(watch);
	free(watch->waiting);
}

const struct probe_ops mmu_lock_probe = {
	.scope = PROBE_HOST,
	.size = sizeof(struct lock_watch),
	.key = { "probe.mmu_lock", key_check_switch },
	.plan_text = { "waits for mmu_lock; each contended lock slows the host" },
	.most_guests = MAX_GUESTS_WATCHED,
	.open = open_lock,
	.attach = attach_lock,
	.poll = poll_lock,
	.begin = mark,
	.end = mark,
	.record = record,
	.close = close_lock,
};
