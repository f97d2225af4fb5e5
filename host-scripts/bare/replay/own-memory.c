// SPDX-License-Identifier: MIT
/* Brings a bare guest's process, and its cgroup's charges, into a known state. */
#include "bare/replay/own-memory.h"

#include <malloc.h>

#include "common/file.h"

#define HEAP_SIZE (512 * KIB)
#define STACK_SIZE (256 * KIB)
#define CHARGE_BATCH 64

static __attribute__((noinline)) void touch_stack(void)
{
	char stack[STACK_SIZE];

	explicit_bzero(stack, sizeof(stack));
}

static void touch_heap(void)
{
	auto_free char *heap = NULL;

	mallopt(M_ARENA_MAX, 1);
	mallopt(M_TRIM_THRESHOLD, -1);
	mallopt(M_MMAP_THRESHOLD, 2 * HEAP_SIZE);
	heap = xcalloc(1, HEAP_SIZE);
	explicit_bzero(heap, HEAP_SIZE);
}

int own_memory_settle(struct vm *vm, pthread_attr_t *thread, struct error *err)
{
	void *stack = xcalloc(1, STACK_SIZE);

	explicit_bzero(stack, STACK_SIZE);
	pthread_attr_init(thread);
	pthread_attr_setstack(thread, stack, STACK_SIZE);
	touch_stack();
	touch_heap();
	explicit_bzero(vm->vcpus->order->accesses, sizeof(vm->vcpus->order->accesses));
	return vcpu_run(vm->vcpus, 0, err);
}

/* memory.current counts the stock, so it rises only when that has run out and is filled again. */
int own_memory_restock(struct ram *ram, const char *cgroup, struct error *err)
{
	auto_free char *path = xasprintf("%s/memory.current", cgroup);
	uint64_t before = 0, now = 0;

	file_read_number(AT_FDCWD, path, &before);
	for (size_t page = 0; now <= before && page < MIN(ram->pages, 2 * CHARGE_BATCH); page++) {
		ram_write(ram, page);
		file_read_number(AT_FDCWD, path, &now);
	}
	return ram_renew(ram, err);
}
