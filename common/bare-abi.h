/* SPDX-License-Identifier: MIT */
/* What the bare guest's program and its driving process agree on. Addresses are the guest's. */
#ifndef COMMON_BARE_ABI_H
#define COMMON_BARE_ABI_H

#include <stdint.h>

#define BARE_MAX_ACCESSES 4096
/* A page's value is written once in each sector, so that a torn page shows too. */
#define BARE_SECTOR 512
#define BARE_WRITE 1

struct bare_access {
	uint64_t address; /* of a page, plus BARE_WRITE for a write */
	uint64_t value;	  /* to write or to expect; a read puts any other that it finds here */
};

/* Each vCPU has one. It carries it out, stops, and when it is run again carries it out again. */
struct bare_order {
	uint64_t page_size;
	uint64_t doorbell; /* has no memory, for a CPU that stops by writing there */
	uint64_t nested;   /* a nested guest that is to do the work instead, or 0 */
	uint64_t count;
	uint64_t done;	/* rises with each access */
	uint64_t timed; /* unless it is 0, each access leaves its time in @cycles */
	struct bare_access accesses[BARE_MAX_ACCESSES];
	uint64_t cycles[BARE_MAX_ACCESSES];
};

/* The program's code, which the linker puts between these two, and its entry. */
extern const char __start_bare_program[], __stop_bare_program[];
void bare_main(volatile struct bare_order *order);

#endif
