/* SPDX-License-Identifier: MIT */
/*
 * A read of memory.stat brings it up to date only if more than 64 pages for each CPU have changed.
 * Otherwise it may be two seconds old: with 184 CPUs and pages of 64K, that hides 736M.
 */
#ifndef KERNELFS_MEMCG_FLUSH_H
#define KERNELFS_MEMCG_FLUSH_H

/* Brings every cgroup's memory.stat up to date. If it cannot, they stay as they are. */
void memcg_flush(void);

#define FLUSH_PAGES 16
/* The same without charging any memory, given a @file whose first FLUSH_PAGES are resident. */
void memcg_flush_by(int file);
/* It is cheaper, and does so only if enough has changed. */
void memcg_flush_if_changed(void);

#endif
