/* SPDX-License-Identifier: MIT */
/* What the bare guest's program and its driving process agree on. Addresses are the guest's. */
#ifndef COMMON_BARE_ABI_H
#define COMMON_BARE_ABI_H

#include <stdint.h>

#define BARE_MAX_ACCESSES 4096
/* A page's value is written once in each sector, so that a torn page shows too. */
#define BARE_SECTOR 512

/* These are added to the address of a page. Without any, the guest reads the page. */
#define BARE_WRITE 0x01
#define BARE_ATOMIC 0x02   /* with BARE_WRITE */
#define BARE_EMULATED 0x04 /* it has KVM emulate each instruction */
#define BARE_FURNISH 0x08  /* with BARE_WRITE, it also writes struct bare_furniture */
#define BARE_FETCH 0x10	   /* it calls the page's code */
#define BARE_WALK 0x20	   /* it makes the page a page table, and reads through that */
#define BARE_SPIN 0x40	   /* it counts laps in the page until it is told to halt */
#define BARE_REFUSED 0x80  /* the host adds this if the access ends in an exit */
#define BARE_FLAGS 0xff

/* The start of a page. Only the first word is of its value. */
struct bare_furniture {
	uint64_t value;
	uint64_t code;	/* returns at once */
	uint64_t entry; /* of a page table; it maps the guest's first 2M */
	uint64_t laps;
};

struct bare_access {
	uint64_t address; /* of a page, plus flags */
	uint64_t value;	  /* to write or to expect; a read puts any other that it finds here */
};

/* Each vCPU has one. It carries it out, stops, and when it is run again carries it out again. */
struct bare_order {
	uint64_t page_size;
	uint64_t doorbell; /* has no memory, for a CPU that stops by writing there */
	uint64_t nested;   /* a nested guest that is to do the work instead, or 0 */
	uint64_t first, count;
	uint64_t done;	      /* rises with each access */
	uint64_t timed;	      /* unless it is 0, each access leaves its time in @cycles */
	uint64_t code, entry; /* for BARE_FURNISH */
	/* For BARE_WALK: an unused entry of the guest's own tables, and what it then maps. */
	uint64_t link, link_bits, window;
	/* For BARE_SPIN. A slip is a lap that does not find the count of the one before. */
	uint64_t laps, slips, halt;
	/* The one after the last reads the guest's own memory, should a CPU guess at it. */
	struct bare_access accesses[BARE_MAX_ACCESSES + 1];
	uint64_t cycles[BARE_MAX_ACCESSES];
};

/* The program's code, which the linker puts between these two, and its entry. */
extern const char __start_bare_program[], __stop_bare_program[];
void bare_main(volatile struct bare_order *order);

#endif
