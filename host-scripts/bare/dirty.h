/* SPDX-License-Identifier: MIT */
/* A bare guest's dirty log, in any of its three kinds, and the TLB flush that comes with it. */
#ifndef BARE_DIRTY_H
#define BARE_DIRTY_H

#include "bare/vm.h"

/* Sets @dirty for each page that the log names, and has KVM log them anew. @dirty may be NULL. */
int vm_collect_dirty(struct vm *vm, bool *dirty, struct error *err);
/* A vCPU whose ring is full cannot run. This is true from a quarter on. */
bool vcpu_ring_is_filling(const struct vcpu *vcpu);

/*
 * Has KVM flush the TLBs of the whole VM, and leaves its page tables as they are. Clearing an
 * accessed bit need not flush, and a CPU that still has the translation would not set the bit
 * again. No ioctl just flushes. So the guest writes to a logged page of its own, the log is
 * collected, and struct bare_arch says what more it takes.
 */
int vm_flush(struct vm *vm, struct error *err);

#endif
