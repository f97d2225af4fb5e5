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

/* Room for the skew of any slot. */
static off_t file_size(const struct ram *ram)
{
	uint64_t skew = 0;

	for_each_slot(slot, ram)
		skew = MAX(skew, slot->skew * ram->page_size);
	return (off_t)(ram->size + ROUND_UP(skew, huge_page_size()));
}

/* A full disk would otherwise show as a fault that KVM cannot serve. */
int ram_size_file(const struct ram *ram, enum backing backing, struct error *err)
{
	int file = ram->files[backing];

	if (file < 0 ||
	    (backings[backing].store == STORE_DISK ? fallocate(file, 0, 0, file_size(ram)) :
						     ftruncate(file, file_size(ram))))
		return error_sys(err, "cannot create %s of %s for the guest",
				 format_size(ram->size).s, backings[backing].name);
	return 0;
}

static int open_file(struct ram *ram, enum backing backing, struct error *err)
{
	enum store store = backings[backing].store;

	if (store == STORE_DISK)
		ram->files[backing] = open(STATE_FOLDER, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	else
		ram->files[backing] =
			memfd_create("guest", store == STORE_HUGETLB ? MFD_HUGETLB : 0);
	return ram_size_file(ram, backing, err);
}

/* The pages are of one slot. */
static int map_pages(struct ram *ram, size_t first, size_t count, struct error *err)
{
	const struct slot *slot = ram_slot(ram, first);
	const struct backing_kind *kind = &backings[slot->backing];
	size_t size = MAX(count * ram->page_size, kind->vma_size);
	uint8_t *start = ram_host_address(ram, first);
	int flags = MAP_FIXED | (kind->shared ? MAP_SHARED : MAP_PRIVATE);

	if (kind->store == STORE_GUEST_MEMFD && ram->files[slot->backing] < 0)
		return 0;
	if (kind->store && ram->files[slot->backing] < 0 && open_file(ram, slot->backing, err))
		return -1;
	if (!kind->store || kind->vma_size)
		flags |= MAP_NORESERVE | (kind->store ? 0 : MAP_ANONYMOUS);
	if (mmap(start, size, PROT_READ | PROT_WRITE, flags, ram->files[slot->backing],
		 kind->store ? ram_file_offset(ram, first) : 0) == MAP_FAILED)
		return error_sys(err, "cannot map %s of %s for the guest", format_size(size).s,
				 kind->name);
	/* Our own memory may be locked. Without THP, the advice is refused and is not needed. */
	munlock(start, size);
	madvise(start, size, slot->huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
	return 0;
}

#define RESERVED (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

int ram_reserve_again(uint8_t *start, size_t size)
{
	return mmap(start, size, PROT_NONE, MAP_FIXED | RESERVED, -1, 0) == MAP_FAILED ? -1 : 0;
}

uint8_t *ram_reserve(const struct ram *ram, struct error *err)
{
	uint64_t alignment = MAX(huge_page_size(), backings[ram->slots->backing].vma_size), before;
	uint8_t *area = mmap(NULL, ram->size + alignment, PROT_NONE, RESERVED, -1, 0);

	if (area == MAP_FAILED) {
		error_sys(err, "cannot reserve %s for the guest", format_size(ram->size).s);
		return NULL;
	}
	before = -(uintptr_t)area % alignment;
	munmap(area, before);
	munmap(area + before + ram->size, alignment - before);
	return area + before;
}

int ram_map_anew(struct ram *ram, size_t first, size_t count, struct error *err)
{
	if (ram_reserve_again(ram_host_address(ram, first), count * ram->page_size))
		return error_sys(err, "cannot unmap the guest's memory");
	for (size_t own; count; first += own, count -= own) {
		const struct slot *slot = ram_slot(ram, first);

		own = MIN(count, slot->first + slot->pages - first);
		if (map_pages(ram, first, own, err))
			return -1;
	}
	return 0;
}

static void close_files(struct ram *ram)
{
	for (size_t i = 0; i < BACKINGS; i++)
		close_fd(&ram->files[i]);
}

int ram_renew(struct ram *ram, struct error *err)
{
	memset(ram->versions, 0, ram->pages * sizeof(*ram->versions));
	if (ram_reserve_again(ram->start, ram->size))
		return error_sys(err, "cannot unmap the guest's memory");
	close_files(ram);
	for_each_slot(slot, ram)
		if (map_pages(ram, slot->first, slot->pages, err))
			return -1;
	return 0;
}

int ram_map(struct ram *ram, struct error *err)
{
	memset(ram->files, -1, sizeof(ram->files));
	for (struct slot *slot = ram->slots; slot->pages; slot++) {
		slot->first = ram->pages;
		ram->pages += slot->pages;
		ram->size = ROUND_UP(slot->offset + slot->pages * ram->page_size, huge_page_size());
	}
	ram->size = MAX(ram->size, backings[ram->slots->backing].vma_size);
	ram->versions = xcalloc(ram->pages, sizeof(*ram->versions));
	ram->writes = xcalloc(ram->pages, sizeof(*ram->writes));
	ram->start = ram_reserve(ram, err);
	return ram->start ? ram_renew(ram, err) : -1;
}

void ram_unmap(struct ram *ram)
{
	if (!ram->versions)
		return;
	if (ram->start)
		munmap(ram->start, ram->size);
	close_files(ram);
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

off_t ram_file_offset(const struct ram *ram, size_t page)
{
	return ram_host_address(ram, page) - ram->start +
	       (off_t)(ram_slot(ram, page)->skew * ram->page_size);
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

size_t ram_run_length(const struct ram *ram, size_t first, size_t count)
{
	const struct slot *slot = ram_slot(ram, first);

	while (slot[1].pages && slot[1].backing == slot->backing && slot[1].skew == slot->skew &&
	       slot[1].offset == slot->offset + slot->pages * ram->page_size)
		slot++;
	return MIN(count, slot->first + slot->pages - first);
}

int ram_advise(const struct ram *ram, size_t first, size_t count, int advice)
{
	for (size_t run; count; first += run, count -= run) {
		run = ram_run_length(ram, first, count);
		if (madvise(ram_host_address(ram, first), run * ram->page_size, advice))
			return -1;
	}
	return 0;
}

int ram_discard(const struct ram *ram, size_t first, size_t count, struct error *err)
{
	for (size_t run; count; first += run, count -= run) {
		bool shared = ram_backing(ram, first)->shared;

		run = ram_run_length(ram, first, count);
		if (ram_advise(ram, first, run, shared ? MADV_REMOVE : MADV_DONTNEED))
			return error_sys(err, "cannot discard the guest's pages");
	}
	return 0;
}

int ram_count_resident(const struct ram *ram, size_t pages, uint64_t *count, struct error *err)
{
	unsigned char resident[4096];

	*count = 0;
	for (size_t first = 0; first < pages; first += sizeof(resident)) {
		size_t some = MIN(pages - first, sizeof(resident));

		if (mincore(ram_host_address(ram, first), some * ram->page_size, resident))
			return error_sys(err, "cannot count the guest's resident pages");
		for (size_t i = 0; i < some; i++)
			*count += resident[i] & 1;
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
