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
	size_t skew;  /* it lies so many pages further on in its file than in the host's memory */
	size_t first; /* the number of its first page; ram_map() sets it */
};

struct ram {
	/* The caller fills in these two, with rising offsets. A slot without pages ends them. */
	struct slot slots[MAX_SLOTS + 1];
	uint64_t page_size;
	size_t pages;
	uint8_t *start;
	uint64_t size;
	int files[BACKINGS]; /* -1 until a slot needs one; a guest_memfd must come from the VM */
	uint32_t *versions;  /* 0 while a page is all zeroes */
	uint32_t *writes;    /* how often each was written, so that no version comes twice */
};

#define for_each_slot(it, ram) for (const struct slot *(it) = (ram)->slots; (it)->pages; (it)++)

/* Call ram_unmap() afterwards, whether this fails or not. */
int ram_map(struct ram *ram, struct error *err);
void ram_unmap(struct ram *ram);
/* Maps new memory in the same place. Unlike a discard, that frees the host's page tables too. */
int ram_renew(struct ram *ram, struct error *err);
/* The same for @count pages of one run. A file keeps what it holds, and the versions stay. */
int ram_map_anew(struct ram *ram, size_t first, size_t count, struct error *err);
/* Gives the file of @backing its full size. */
int ram_size_file(const struct ram *ram, enum backing backing, struct error *err);
/* Addresses that nothing else will take, aligned as the RAM is and as many. NULL on failure. */
uint8_t *ram_reserve(const struct ram *ram, struct error *err);
/* Takes some of those back, whatever is mapped there. Returns 0 or -1 with errno. */
int ram_reserve_again(uint8_t *start, size_t size);

const struct slot *ram_slot(const struct ram *ram, size_t page);
uint64_t ram_guest_address(const struct ram *ram, size_t page);
uint8_t *ram_host_address(const struct ram *ram, size_t page);
off_t ram_file_offset(const struct ram *ram, size_t page);
/* How many of the pages lie side by side in one kind of memory, so that one call covers them. */
size_t ram_run_length(const struct ram *ram, size_t first, size_t count);

static inline const struct backing_kind *ram_backing(const struct ram *ram, size_t page)
{
	return &backings[ram_slot(ram, page)->backing];
}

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

/* Of the first @pages, in one slot. One in the swap cache counts, unless it is still being read. */
int ram_count_resident(const struct ram *ram, size_t pages, uint64_t *count, struct error *err);

/* "guest 0x40001000, host 0x7f3c5be65000 (page 1 of the 40 in memslot 2)" */
char *ram_describe_page(const struct ram *ram, size_t page);
/* "holds version 3, not version 4" */
char *ram_describe_value(const struct ram *ram, size_t page, uint64_t found, uint64_t expected);

#endif
