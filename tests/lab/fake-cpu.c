// SPDX-License-Identifier: MIT
/*
 * A library for LD_PRELOAD that gives a bare guest on x86 the habits of a real CPU. It changes each
 * order just before KVM_RUN, and puts it back afterwards. FAKE_CPU is one of these:
 *
 *	tlb		a page that was accessed before is read without a walk, until an mprotect()
 *	stuck-tlb	the same, but nothing flushes it
 *	prefetcher	the page after the last of an order is read too
 *	guesses-N	in each of the first N guests of 16 pages, another of those is read too
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/bare-abi.h"

#define PAGE 4096
#define MOST_SLOTS 128
#define MOST_PAGES 1024
#define MOST_FDS 256
#define GUESSED_PAGES 16
/* Below it is the guest's own memory. */
#define RAM_START (256 << 20)

static struct kvm_userspace_memory_region slots[MOST_SLOTS], own;
static bool cached[MOST_SLOTS][MOST_PAGES];
static uint64_t orders[MOST_FDS];
static unsigned long guests;

static const char *habit(void)
{
	return getenv("FAKE_CPU") ?: "";
}

static bool is_present(uint64_t address)
{
	int pagemap = open("/proc/self/pagemap", O_RDONLY);
	uint64_t entry = 0;

	if (pread(pagemap, &entry, sizeof(entry), (off_t)(address / PAGE * sizeof(entry))) < 0)
		abort();
	close(pagemap);
	return entry >> 63;
}

/* NULL unless the host has that page of the guest's RAM mapped. */
static bool *find_entry(uint64_t address)
{
	for (size_t i = 0; i < MOST_SLOTS && address >= RAM_START; i++) {
		uint64_t offset = address - slots[i].guest_phys_addr;

		if (offset < slots[i].memory_size && offset / PAGE < MOST_PAGES)
			return is_present(slots[i].userspace_addr + offset) ?
				       &cached[i][offset / PAGE] :
				       NULL;
	}
	return NULL;
}

static uint64_t guess(const struct bare_order *order)
{
	uint64_t last = order->count ? order->accesses[order->count - 1].address & ~BARE_FLAGS : 0;

	if (!strcmp(habit(), "prefetcher"))
		return last + PAGE;
	if (!strncmp(habit(), "guesses-", 8) && guests <= strtoul(habit() + 8, NULL, 10) &&
	    slots[0].memory_size / PAGE == GUESSED_PAGES)
		return slots[0].guest_phys_addr + (GUESSED_PAGES - guests) * PAGE;
	return 0;
}

static int run(int fd)
{
	static struct bare_access hits[BARE_MAX_ACCESSES];
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): KVM takes the address as a number */
	struct bare_order *order = (struct bare_order *)(own.userspace_addr + orders[fd]);
	uint64_t count = order->count, guessed = guess(order);
	bool guesses = find_entry(guessed), *entry;
	int result;

	for (size_t i = 0; i < count; i++) {
		struct bare_access *access = &order->accesses[i];

		entry = access->address & BARE_FLAGS ? NULL : find_entry(access->address);
		hits[i] = entry && *entry && strstr(habit(), "tlb") ? *access :
								      (struct bare_access){};
		if (hits[i].address)
			access->address = 0;
	}
	order->accesses[count].address = guessed;
	order->count += guesses;
	result = (int)TEMP_FAILURE_RETRY(syscall(SYS_ioctl, fd, KVM_RUN, 0));
	order->count = count;
	order->done -= guesses;
	for (size_t i = 0; i < count; i++) {
		if (hits[i].address)
			order->accesses[i] = hits[i];
		if ((entry = find_entry(order->accesses[i].address & ~BARE_FLAGS)))
			*entry = true;
	}
	return result;
}

static void note_slot(const struct kvm_userspace_memory_region *slot)
{
	if (!slot->guest_phys_addr)
		own = *slot;
	else if (slot->slot < MOST_SLOTS)
		slots[slot->slot] = *slot;
	guests += !slot->slot && slot->memory_size / PAGE == GUESSED_PAGES;
}

int mprotect(void *addr, size_t len, int prot)
{
	if (strcmp(habit(), "stuck-tlb") != 0)
		memset(cached, false, sizeof(cached));
	return (int)syscall(SYS_mprotect, addr, len, prot);
}

int ioctl(int fd, unsigned long request, ...)
{
	const void *argument;
	va_list args;

	va_start(args, request);
	argument = va_arg(args, void *);
	va_end(args);
	if (request == KVM_RUN)
		return run(fd);
	if (request == KVM_CREATE_VM) {
		memset(slots, 0, sizeof(slots));
		memset(cached, false, sizeof(cached));
	} else if (request == KVM_SET_USER_MEMORY_REGION) {
		note_slot(argument);
	}
#ifdef __x86_64__
	if (request == KVM_SET_REGS)
		orders[fd] = ((const struct kvm_regs *)argument)->rdi;
#endif
	return (int)syscall(SYS_ioctl, fd, request, argument);
}
