/* SPDX-License-Identifier: MIT */
/* What the kernel says of single pages, in /proc/PID/pagemap and /proc/kpageflags. */
#ifndef KERNELFS_PAGEMAP_H
#define KERNELFS_PAGEMAP_H

#include <linux/kernel-page-flags.h>

#include "common/error.h"

struct pagemap {
	int entries, flags;
};

#define PAGEMAP_CLOSED ((struct pagemap){ -1, -1 })
#define PAGE_FLAG(name) (UINT64_C(1) << KPF_##name)

/* Fails with STATUS_SKIP. Close @map after a failure too. */
int pagemap_open(struct pagemap *map, pid_t pid, struct error *err);
void pagemap_close(struct pagemap *map);
#define auto_pagemap __attribute__((cleanup(pagemap_close)))

/* Bits of an entry. */
#define PAGEMAP_SOFT_DIRTY (UINT64_C(1) << 55)
#define PAGEMAP_EXCLUSIVE (UINT64_C(1) << 56)
#define PAGEMAP_UFFD_PROTECTED (UINT64_C(1) << 57)
#define PAGEMAP_SWAPPED (UINT64_C(1) << 62)
#define PAGEMAP_PRESENT (UINT64_C(1) << 63)

/* 0 for a page that is not mapped. */
static inline uint64_t pagemap_frame(uint64_t entry)
{
	return entry & PAGEMAP_PRESENT ? entry & (PAGEMAP_SOFT_DIRTY - 1) : 0;
}

/* Those of @count pages from @address on. */
int pagemap_entries(const struct pagemap *map, uint64_t address, size_t count, uint64_t *entries,
		    struct error *err);
/* The frame number of each of @count pages from @address on, or 0 for one that is not mapped. */
int pagemap_frames(const struct pagemap *map, uint64_t address, size_t count, uint64_t *frames,
		   struct error *err);
int pagemap_flags(const struct pagemap *map, uint64_t frame, uint64_t *flags, struct error *err);

/* The memory that one last-level page table maps, which is also the size of a THP. */
uint64_t huge_page_size(void);

#endif
