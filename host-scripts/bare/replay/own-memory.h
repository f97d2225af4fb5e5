/* SPDX-License-Identifier: MIT */
/*
 * Reclaim is chaotic: with one page more or less, or one charged at another moment, the refaults
 * differ by a few percent. These keep what the guest's process is charged the same in every boot.
 */
#ifndef BARE_REPLAY_OWN_MEMORY_H
#define BARE_REPLAY_OWN_MEMORY_H

#include <pthread.h>

#include "bare/vm.h"

/* Touches all that the process will need beside the RAM, with a stack for @thread. */
int own_memory_settle(struct vm *vm, pthread_attr_t *thread, struct error *err);
/* Leaves this CPU with a full stock of charges against @cgroup. It discards the RAM's pages. */
int own_memory_restock(struct ram *ram, const char *cgroup, struct error *err);

#endif
