/* SPDX-License-Identifier: MIT */
/*
 * All the assembly of the bare guest. load() and store() are single plain instructions, which KVM
 * can emulate when a memslot has gone. stop() returns from KVM_RUN.
 */
#ifndef BARE_INSTRUCTIONS_H
#define BARE_INSTRUCTIONS_H

#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

#if defined(__x86_64__)
#define LOAD "movq (%1), %0"
#define STORE "movq %0, (%1)"
#define STOP "hlt"
/* The nested guest shares our registers, and starts with the order in rdi. */
#define RUN_NESTED(vmcb, order)                                                                \
	__asm__ volatile("push %%rbp; vmrun; pop %%rbp"                                        \
			 : "+a"(vmcb), "+D"(order)                                             \
			 :                                                                     \
			 : "rbx", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "r12", "r13", \
			   "r14", "r15", "cc", "memory")
#elif defined(__aarch64__)
#define LOAD "ldr %0, [%1]"
#define STORE "str %0, [%1]"
#define STOP "str xzr, [%0]"
#elif defined(__powerpc64__)
#define ADDRESS "b"
#define LOAD "ld %0, 0(%1)"
#define STORE "std %0, 0(%1)"
/* KVM hands a hypercall that it does not know to user space, and then sets r3 to r12. */
#define STOP "li 3, 0x7ffc; sc 1"
#define STOP_CLOBBERS "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "memory"
#else
/* No bare guest is ever started here. */
#define LOAD ""
#define STORE ""
#define STOP ""
#endif

#ifndef ADDRESS
#define ADDRESS "r"
#define STOP_CLOBBERS "memory"
#endif
#ifndef RUN_NESTED
#define RUN_NESTED(vmcb, order) (void)(vmcb)
#endif

INLINE uint64_t load(uint64_t address)
{
	uint64_t value;

	__asm__ volatile(LOAD : "=r"(value) : ADDRESS(address) : "memory");
	return value;
}

INLINE void store(uint64_t address, uint64_t value)
{
	__asm__ volatile(STORE : : "r"(value), ADDRESS(address) : "memory");
}

INLINE void stop(uint64_t doorbell)
{
	__asm__ volatile(STOP : : "r"(doorbell) : STOP_CLOBBERS);
}

INLINE void run_nested(uint64_t vmcb, volatile void *order)
{
	RUN_NESTED(vmcb, order);
}

#endif
