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
#define BARRIER "lfence"
#define EXCHANGE "xchgq %0, (%1)"
/* With kvm.force_emulation_prefix, KVM emulates the instruction after this. */
#define EMULATE "ud2; .ascii \"kvm\"; "
/* The compiler may keep variables in the 128 bytes below the stack pointer. */
#define CALL "sub $128, %%rsp; call *%0; add $128, %%rsp"
#define CALL_CLOBBERS "cc", "memory"
#define FLUSH_TLB "mov %%cr3, %0; mov %0, %%cr3"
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
#define BARRIER "dsb nsh; isb"
#define EXCHANGE "1: ldxr x16, [%1]; stxr w16, %0, [%1]; cbnz w16, 1b"
#define EXCHANGE_CLOBBERS "x16", "memory"
#define CLEAN_CODE "dc cvau, %0; dsb ish"
#define CALL "ic iallu; dsb nsh; isb; blr %0"
#define CALL_CLOBBERS "x30", "memory"
#define FLUSH_TLB "dsb ish; tlbi vmalle1; dsb nsh; isb"
#elif defined(__powerpc64__)
#define ADDRESS "b"
#define LOAD "ld %0, 0(%1)"
#define STORE "std %0, 0(%1)"
#define BARRIER "isync"
#define EXCHANGE "1: ldarx 0, 0, %1; stdcx. %0, 0, %1; bne- 1b"
#define EXCHANGE_CLOBBERS "r0", "cr0", "memory"
#define CLEAN_CODE "dcbst 0, %0; sync; icbi 0, %0; isync"
#define CALL "mtctr %0; bctrl"
#define CALL_CLOBBERS "ctr", "lr", "memory"
/* KVM hands a hypercall that it does not know to user space, and then sets r3 to r12. */
#define STOP "li 3, 0x7ffc; sc 1"
#define STOP_CLOBBERS "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "memory"
#else
/* No bare guest is ever started here. */
#define LOAD ""
#define STORE ""
#define STOP ""
#define BARRIER ""
#define EXCHANGE ""
#define CALL ""
#define CALL_CLOBBERS "memory"
#endif

#ifndef ADDRESS
#define ADDRESS "r"
#define STOP_CLOBBERS "memory"
#endif
#ifndef EXCHANGE_CLOBBERS
#define EXCHANGE_CLOBBERS "memory"
#endif
#ifndef EMULATE
#define EMULATE ""
#endif
#ifndef CLEAN_CODE
#define CLEAN_CODE ""
#endif
#ifndef FLUSH_TLB
#define FLUSH_TLB ""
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

INLINE void exchange(uint64_t address, uint64_t value)
{
	__asm__ volatile(EXCHANGE : "+&r"(value) : ADDRESS(address) : EXCHANGE_CLOBBERS);
}

INLINE uint64_t emulated_load(uint64_t address)
{
	uint64_t value;

	__asm__ volatile(EMULATE LOAD : "=r"(value) : ADDRESS(address) : "memory");
	return value;
}

INLINE void emulated_store(uint64_t address, uint64_t value)
{
	__asm__ volatile(EMULATE STORE : : "r"(value), ADDRESS(address) : "memory");
}

INLINE void emulated_exchange(uint64_t address, uint64_t value)
{
	__asm__ volatile(EMULATE EXCHANGE : "+&r"(value) : ADDRESS(address) : EXCHANGE_CLOBBERS);
}

INLINE void store_code(uint64_t address, uint64_t code)
{
	store(address, code);
	__asm__ volatile(CLEAN_CODE : : ADDRESS(address) : "memory");
}

INLINE void call(uint64_t address)
{
	__asm__ volatile(CALL : : "r"(address) : CALL_CLOBBERS);
}

INLINE void flush_tlb(void)
{
	uint64_t unused;

	__asm__ volatile(FLUSH_TLB : "=r"(unused) : : "memory");
}

/* Nothing after it starts until the branches before it are decided. */
INLINE void end_speculation(void)
{
	__asm__ volatile(BARRIER : : : "memory");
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
