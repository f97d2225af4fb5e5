/* SPDX-License-Identifier: MIT */
/*
 * Waits for the guests' mmu_lock. The kernel's tracepoints know a lock only by its address. That of
 * mmu_lock is that of its struct kvm, which a kprobe sees when QEMU gives the guest its memory.
 */
#ifndef HOST_PROBES_MMU_LOCK_H
#define HOST_PROBES_MMU_LOCK_H

#include "host/journal.h"
#include "host/probes/ring.h"

struct lock_waits {
	uint64_t contentions;
	uint64_t timed, ns; /* of those, the ones whose start and end both were recorded */
};

/* All zeroes is a closed one. */
struct lock_watch {
	struct tracepoint memslots, begin, end;
	struct rings memslot_rings, rings;
	json_t *kvms;		     /* their addresses, by QEMU's pid */
	struct ring_record *waiting; /* for each CPU */
	struct lock_waits waits;
};

/* Call this before any guest starts, and lock_watch_close() whether it fails or not. */
int lock_watch_open(struct lock_watch *watch, struct journal *journal, struct error *err);
/* Counts anew, for the guests of these QEMUs. */
int lock_watch_attach(struct lock_watch *watch, const pid_t *qemus, size_t count,
		      struct error *err);
/* Empties the buffers, and so is to be called often. */
void lock_watch_poll(struct lock_watch *watch);
struct lock_waits lock_watch_read(struct lock_watch *watch);
void lock_watch_close(struct lock_watch *watch);

#endif
