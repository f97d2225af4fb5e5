// SPDX-License-Identifier: MIT
/*
 * The whole program of the bare guest. It is linked into the launcher, which copies its section
 * into the guest. So it must stay one function that refers to nothing outside itself: no call, no
 * variable, and no constant that a compiler would keep in memory.
 *
 * A CPU may set the accessed bit of a page that it reaches only on a mispredicted path. So no loop
 * that is run once too often must reach a page that is not in the order.
 */
#include <stddef.h>

#include "common/bare-abi.h"
#include "common/cycles.h"
#include "guest-image/bare/instructions.h"

#define FURNITURE(page, member) ((page) + offsetof(struct bare_furniture, member))

/* A write reads nothing first, or else that read would set the accessed bit for it. */
INLINE uint64_t access_word(uint64_t at, uint64_t flags, uint64_t value)
{
	if (!(flags & BARE_WRITE))
		return flags & BARE_EMULATED ? emulated_load(at) : load(at);
	if (!(flags & (BARE_ATOMIC | BARE_EMULATED)))
		store(at, value);
	else if (!(flags & BARE_EMULATED))
		exchange(at, value);
	else if (flags & BARE_ATOMIC)
		emulated_exchange(at, value);
	else
		emulated_store(at, value);
	return value;
}

INLINE void access_words(volatile struct bare_order *order, volatile struct bare_access *access,
			 uint64_t page, uint64_t flags)
{
	uint64_t value = access->value, size = order->page_size;

	for (uint64_t at = 0; at < size; at += BARE_SECTOR) {
		uint64_t found = access_word(page + (at & (size - 1)), flags, value);

		if (found != value)
			access->value = found;
		if (found != value || access->address & BARE_REFUSED)
			return;
	}
	if (!(flags & BARE_FURNISH))
		return;
	store_code(FURNITURE(page, code), value ? order->code : 0);
	store(FURNITURE(page, entry), value ? order->entry : 0);
	store(FURNITURE(page, laps), 0);
}

/* The window shows our own first word, if the walk has gone through the page. */
INLINE void walk(volatile struct bare_order *order, volatile struct bare_access *access,
		 uint64_t page)
{
	store(order->link, page | order->link_bits);
	flush_tlb();
	access->value ^= load(order->window) ^ load(0);
	store(order->link, 0);
	flush_tlb();
}

INLINE void spin(volatile struct bare_order *order, uint64_t page)
{
	store(FURNITURE(page, laps), 0);
	for (uint64_t laps = 0; !order->halt; order->laps = laps) {
		if (load(FURNITURE(page, laps)) != laps)
			order->slips++;
		store(FURNITURE(page, laps), ++laps);
		/* The host must not see a lap counted before it is in the page. */
		__atomic_thread_fence(__ATOMIC_SEQ_CST);
	}
}

INLINE void access_page(volatile struct bare_order *order, volatile struct bare_access *access)
{
	uint64_t flags = access->address & BARE_FLAGS, page = access->address - flags;

	if (flags & BARE_FETCH)
		call(FURNITURE(page, code));
	else if (flags & BARE_WALK)
		walk(order, access, page);
	else if (flags & BARE_SPIN)
		spin(order, page);
	else
		access_words(order, access, page, flags);
}

__attribute__((section("bare_program"))) void bare_main(volatile struct bare_order *order)
{
	for (;;) {
		uint64_t nested = order->nested;

		order->nested = 0;
		if (nested)
			run_nested(nested, order);
		for (uint64_t i = order->first; !nested && i < order->count; i++) {
			uint64_t start = order->timed ? cycles() : 0;

			if (!order->timed)
				end_speculation();
			access_page(order, &order->accesses[i]);
			if (order->timed)
				order->cycles[i] = cycles() - start;
			order->done++;
		}
		stop(order->doorbell);
	}
}
