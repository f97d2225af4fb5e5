/* SPDX-License-Identifier: MIT */
/*
 * The memory of a bare guest, and what each page should hold. The pages are numbered through all
 * memslots, in the order of their host addresses.
 */
#ifndef BARE_RAM_H
#define BARE_RAM_H

#include "common/error.h"
#include "common/units.h"
#include "scenario/backing.h"

#define MAX_SLOTS 16
/* The guest's own memory lies below. */
#define RAM_LEAST_ADDRESS (256 * MIB)

struct slot {
	uint64_t address; /* in the guest */
	uint64_t offset;  /* from a host address that is aligned to a huge page */
	size_t pages;
	enum backing backing;
	bool logged;  /* it starts with dirty logging on */
	bool huge;    /* it asks for THPs, as QEMU does; the others refuse them */
	size_t first; /* the number of its first page; ram_map() sets it */
};

struct ram {
	/* The caller fills in these two, with rising offsets. A slot without pages ends them. */
	struct slot slots[MAX_SLOTS + 1];
	uint64_t page_size;
	size_t pages;
	uint8_t *start;
	uint64_t size;
	int file;	    /* behind the slots that are not anonymous, or -1 */
	uint32_t *versions; /* 0 while a page is all zeroes */
	uint32_t *writes;   /* how often each was written, so that no version comes twice */
};

#define for_each_slot(slot, ram) \
	for (const struct slot *(slot) = (ram)->slots; (slot)->pages; (slot)++)

/* Call ram_unmap() afterwards, whether this fails or not. */
int ram_map(struct ram *ram, struct error *err);
void ram_unmap(struct ram *ram);
/* Maps new memory in the same place. Unlike a discard, that frees the host's page tables too. */
int ram_renew(struct ram *ram, struct error *err);

const struct slot *ram_slot(const struct ram *ram, size_t page);
uint64_t ram_guest_address(const struct ram *ram, size_t page);
uint8_t *ram_host_address(const struct ram *ram, size_t page);

/* What @page holds in that version: its guest address and the version, or else 0. */
uint64_t ram_value(const struct ram *ram, size_t page, uint32_t version);
/* Gives @page a new version, and returns the value to write. */
uint64_t ram_next_value(struct ram *ram, size_t page);
/* Gives it a new version through the host's mapping. */
void ram_write(struct ram *ram, size_t page);
/* Reads it through the host's mapping. Returns @expected, or any other value that it finds. */
uint64_t ram_read(const struct ram *ram, size_t page, uint64_t expected);

/* madvise() on @count pages, which may lie in several slots. Returns 0 or -1 with errno. */
int ram_advise(const struct ram *ram, size_t first, size_t count, int advice);
/* Gives them back to the host, as a balloon does. It leaves their versions to the caller. */
int ram_discard(const struct ram *ram, size_t first, size_t count, struct error *err);

/* "guest 0x40001000, host 0x7f3c5be65000 (page 1 of the 40 in memslot 2)" */
char *ram_describe_page(const struct ram *ram, size_t page);
/* "holds version 3, not version 4" */
char *ram_describe_value(const struct ram *ram, size_t page, uint64_t found, uint64_t expected);

#endif
