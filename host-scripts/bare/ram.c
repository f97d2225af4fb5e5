// SPDX-License-Identifier: MIT
/* Maps a bare guest's memory, and keeps track of what each page should hold. */
#include "bare/ram.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>

#include "common/bare-abi.h"
#include "host/journal.h"
#include "kernelfs/pagemap.h"

#define ADDRESS_SHIFT 20 /* the low 12 bits of an address are 0, and the version takes 32 */

static int open_file(struct ram *ram, enum backing backing, struct error *err)
{
	if (backing == BACKING_FILE)
		ram->file = open(STATE_FOLDER, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	else
		ram->file = memfd_create("guest", backing == BACKING_HUGETLB ? MFD_HUGETLB : 0);
	/* A full disk would otherwise show as a fault that KVM cannot serve. */
	if (ram->file < 0 ||
	    (backing == BACKING_FILE ? fallocate(ram->file, 0, 0, (off_t)ram->size) :
				       ftruncate(ram->file, (off_t)ram->size)))
		return error_sys(err, "cannot create %s of %s for the guest",
				 format_size(ram->size).s, backing_names[backing]);
	return 0;
}

static int map_slot(struct ram *ram, const struct slot *slot, struct error *err)
{
	bool anon = slot->backing == BACKING_ANON;
	uint8_t *start = ram->start + slot->offset;
	size_t size = slot->pages * ram->page_size;

	if (!anon && ram->file < 0 && open_file(ram, slot->backing, err))
		return -1;
	if (mmap(start, size, PROT_READ | PROT_WRITE,
		 MAP_FIXED | (anon ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED),
		 anon ? -1 : ram->file, anon ? 0 : (off_t)slot->offset) == MAP_FAILED)
		return error_sys(err, "cannot map %s of %s for the guest", format_size(size).s,
				 backing_names[slot->backing]);
	/* Our own memory may be locked. Without THP, the advice is refused and is not needed. */
	munlock(start, size);
	madvise(start, size, slot->huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
	return 0;
}

static int reserve(struct ram *ram, struct error *err)
{
	uint64_t huge = huge_page_size(), before;
	uint8_t *area = mmap(NULL, ram->size + huge, PROT_NONE,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (area == MAP_FAILED)
		return error_sys(err, "cannot reserve %s for the guest", format_size(ram->size).s);
	before = -(uintptr_t)area % huge;
	ram->start = area + before;
	munmap(area, before);
	munmap(ram->start + ram->size, huge - before);
	return 0;
}

int ram_renew(struct ram *ram, struct error *err)
{
	memset(ram->versions, 0, ram->pages * sizeof(*ram->versions));
	if (mmap(ram->start, ram->size, PROT_NONE,
		 MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) == MAP_FAILED)
		return error_sys(err, "cannot unmap the guest's memory");
	close_fd(&ram->file);
	for_each_slot(slot, ram)
		if (map_slot(ram, slot, err))
			return -1;
	return 0;
}

int ram_map(struct ram *ram, struct error *err)
{
	ram->file = -1;
	for (struct slot *slot = ram->slots; slot->pages; slot++) {
		slot->first = ram->pages;
		ram->pages += slot->pages;
		ram->size = ROUND_UP(slot->offset + slot->pages * ram->page_size, huge_page_size());
	}
	ram->versions = xcalloc(ram->pages, sizeof(*ram->versions));
	ram->writes = xcalloc(ram->pages, sizeof(*ram->writes));
	return reserve(ram, err) ?: ram_renew(ram, err);
}

void ram_unmap(struct ram *ram)
{
	if (!ram->versions)
		return;
	if (ram->start)
		munmap(ram->start, ram->size);
	close_fd(&ram->file);
	free(ram->versions);
	free(ram->writes);
	*ram = (struct ram){};
}

const struct slot *ram_slot(const struct ram *ram, size_t page)
{
	const struct slot *slot = ram->slots;

	while (page >= slot->first + slot->pages)
		slot++;
	return slot;
}

uint64_t ram_guest_address(const struct ram *ram, size_t page)
{
	const struct slot *slot = ram_slot(ram, page);

	return slot->address + (page - slot->first) * ram->page_size;
}

uint8_t *ram_host_address(const struct ram *ram, size_t page)
{
	const struct slot *slot = ram_slot(ram, page);

	return ram->start + slot->offset + (page - slot->first) * ram->page_size;
}

uint64_t ram_value(const struct ram *ram, size_t page, uint32_t version)
{
	return version ? ram_guest_address(ram, page) << ADDRESS_SHIFT | version : 0;
}

uint64_t ram_next_value(struct ram *ram, size_t page)
{
	ram->versions[page] = ram->writes[page] = ram->writes[page] + 1 ?: 1;
	return ram_value(ram, page, ram->versions[page]);
}

void ram_write(struct ram *ram, size_t page)
{
	uint64_t *words = (uint64_t *)ram_host_address(ram, page);
	uint64_t value = ram_next_value(ram, page);

	for (size_t at = 0; at < ram->page_size; at += BARE_SECTOR)
		words[at / sizeof(*words)] = value;
}

uint64_t ram_read(const struct ram *ram, size_t page, uint64_t expected)
{
	const uint64_t *words = (const uint64_t *)ram_host_address(ram, page);

	for (size_t at = 0; at < ram->page_size; at += BARE_SECTOR)
		if (words[at / sizeof(*words)] != expected)
			return words[at / sizeof(*words)];
	return expected;
}

/* How many of the pages lie side by side in one kind of memory, so that one call covers them. */
static size_t run_length(const struct ram *ram, size_t first, size_t count)
{
	const struct slot *slot = ram_slot(ram, first);

	while (slot[1].pages && slot[1].backing == slot->backing &&
	       slot[1].offset == slot->offset + slot->pages * ram->page_size)
		slot++;
	return MIN(count, slot->first + slot->pages - first);
}

int ram_advise(const struct ram *ram, size_t first, size_t count, int advice)
{
	for (size_t run; count; first += run, count -= run) {
		run = run_length(ram, first, count);
		if (madvise(ram_host_address(ram, first), run * ram->page_size, advice))
			return -1;
	}
	return 0;
}

int ram_discard(const struct ram *ram, size_t first, size_t count, struct error *err)
{
	for (size_t run; count; first += run, count -= run) {
		bool anon = ram_slot(ram, first)->backing == BACKING_ANON;

		run = run_length(ram, first, count);
		if (ram_advise(ram, first, run, anon ? MADV_DONTNEED : MADV_REMOVE))
			return error_sys(err, "cannot discard the guest's pages");
	}
	return 0;
}

char *ram_describe_page(const struct ram *ram, size_t page)
{
	const struct slot *slot = ram_slot(ram, page);

	return xasprintf("guest 0x%" PRIx64 ", host %p (page %zu of the %zu in memslot %td)",
			 ram_guest_address(ram, page), ram_host_address(ram, page),
			 page - slot->first, slot->pages, slot - ram->slots);
}

static char *name_value(const struct ram *ram, size_t page, uint64_t value)
{
	uint64_t address = value >> 32 << (32 - ADDRESS_SHIFT);

	if (!value)
		return xstrdup("zeroes");
	if (address == ram_guest_address(ram, page))
		return xasprintf("version %u", (uint32_t)value);
	for_each_slot(slot, ram)
		if (address - slot->address < slot->pages * ram->page_size)
			return xasprintf("version %u of the page at guest 0x%" PRIx64,
					 (uint32_t)value, address);
	return xasprintf("the foreign value 0x%" PRIx64, value);
}

char *ram_describe_value(const struct ram *ram, size_t page, uint64_t found, uint64_t expected)
{
	auto_free char *is = name_value(ram, page, found), *due = name_value(ram, page, expected);

	return xasprintf("holds %s, not %s", is, due);
}
