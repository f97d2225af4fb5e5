/* SPDX-License-Identifier: MIT */
/*
 * The parts of Linux's interface that came after 6.1, whose headers we may be built with. They have
 * names of their own, so that newer headers do not clash.
 */
#ifndef BARE_LINUX_ABI_H
#define BARE_LINUX_ABI_H

#include <linux/kvm.h>
#include <linux/userfaultfd.h>
#include <stdint.h>

#define ABI_MADV_SOFT_OFFLINE 101
#define ABI_MADV_COLLAPSE 25
#define ABI_MADV_GUARD_INSTALL 102
#define ABI_MADV_GUARD_REMOVE 103

struct abi_memory_region2 {
	struct kvm_userspace_memory_region region;
	uint64_t file_offset;
	uint32_t file;
	uint32_t unused[29];
};

struct abi_create_guest_memfd {
	uint64_t size, flags, unused[6];
};

struct abi_pre_fault {
	uint64_t address, size, unused[6];
};

#define ABI_CAP_RING_WITH_BITMAP 225
#define ABI_CAP_EAGER_SPLIT 228
#define ABI_CAP_PRE_FAULT 236
#define ABI_CAP_GUEST_MEMFD_FLAGS 244
#define ABI_MEM_GUEST_MEMFD 0x4
#define ABI_GUEST_MEMFD_MAPPABLE 0x3 /* with mmap(), and shared from the start */
#define ABI_SET_USER_MEMORY_REGION2 _IOW(KVMIO, 0x49, struct abi_memory_region2)
#define ABI_CREATE_GUEST_MEMFD _IOWR(KVMIO, 0xd4, struct abi_create_guest_memfd)
#define ABI_PRE_FAULT _IOWR(KVMIO, 0xd5, struct abi_pre_fault)

struct abi_uffd_move {
	uint64_t to, from, size, mode;
	int64_t moved;
};

struct abi_uffd_poison {
	struct uffdio_range range;
	uint64_t mode;
	int64_t done;
};

#define ABI_UFFD_FEATURE_WP_UNPOPULATED (1 << 13)
#define ABI_UFFD_FEATURE_POISON (1 << 14)
#define ABI_UFFD_FEATURE_WP_ASYNC (1 << 15)
#define ABI_UFFD_FEATURE_MOVE (1 << 16)
#define ABI_UFFD_FEATURE_RWP (1 << 17)
#define ABI_UFFD_REGISTER_RWP 0x8
#define ABI_UFFD_FAULT_RWP 0x8
#define ABI_UFFD_MOVE_HOLES 0x2
#define ABI_UFFD_MOVE _IOWR(UFFDIO, 0x05, struct abi_uffd_move)
#define ABI_UFFD_POISON _IOWR(UFFDIO, 0x08, struct abi_uffd_poison)
/* Its argument is laid out like that of UFFDIO_WRITEPROTECT. */
#define ABI_UFFD_RWPROTECT _IOWR(UFFDIO, 0x09, struct uffdio_writeprotect)

struct abi_scanned_region {
	uint64_t start, end, categories;
};

struct abi_pagemap_scan {
	uint64_t size, flags, start, end, walk_end, regions, region_count, most_pages;
	uint64_t inverted, required, any_of, returned;
};

#define ABI_SCAN_PROTECT 0x3 /* write-protects what matches, and insists that it can */
#define ABI_PAGE_IS_WRITTEN 0x2
#define ABI_PAGEMAP_SCAN _IOWR('f', 16, struct abi_pagemap_scan)

#endif
