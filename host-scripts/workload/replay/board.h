/* SPDX-License-Identifier: MIT */
/*
 * The memory that the launcher shares with the guests of one replay. It is charged to the launcher,
 * so however long the lists are, they take nothing from what a guest may keep.
 */
#ifndef WORKLOAD_REPLAY_BOARD_H
#define WORKLOAD_REPLAY_BOARD_H

#include <stdatomic.h>

#include "kernelfs/memcg-flush.h"
#include "workload/replay/access-list.h"

/* The job is: replay PATH-OF-THE-BOARD SEAT */
#define REPLAY_JOB "replay"

/* One guest's part. */
struct seat {
	uint64_t list;	   /* where its accesses start, in bytes from the start of the board */
	uint64_t from, to; /* those that this job makes */
	uint64_t pages, folio;
	uint64_t most_kept; /* if not 0, it fails with more pages than this resident */

	/* The guest fills these in. */
	uint64_t done, hot_refaults, cold_refaults;
	uint64_t samples, kept; /* how often it has counted its resident pages, and the sum */
	uint64_t preemptions;	/* since the guest last had no page, so in its warm-up too */
	bool lacks_folios;
};

/*
 * The guests take turns, and make the same share of their accesses in each. The board starts at
 * board_offset() in its file, after the pages that memcg_flush_by() needs.
 */
struct board {
	uint64_t size, turns, seat_count;
	bool renews;	/* the guests start with no page at all */
	bool pauses;	/* they let the host settle, between turns and after a few faults */
	bool exclusive; /* and nothing else runs at any other time */
	atomic_uint turn;
	uint64_t paused_at; /* when the last pause ended */
	struct seat seats[];
};

static inline off_t board_offset(void)
{
	return (off_t)FLUSH_PAGES * getpagesize();
}

static inline uint32_t *board_list(struct board *board, const struct seat *seat)
{
	return (uint32_t *)((char *)board + seat->list);
}

#endif
