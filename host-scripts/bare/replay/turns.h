/* SPDX-License-Identifier: MIT */
/* The turns in which the guests of a replay work, and the pauses that make boots agree. */
#ifndef BARE_REPLAY_TURNS_H
#define BARE_REPLAY_TURNS_H

#include <pthread.h>

#include "workload/replay/board.h"

/* A pause comes after at least this many pages have come in. */
#define PAUSE_PAGES 64

struct turns {
	/* The caller sets these. */
	struct board *board;
	int file; /* the board's */
	uint64_t seat;
	const atomic_bool *stop;

	uint64_t faulted;     /* the pages that have come in since the last pause */
	uint64_t patience_ns; /* how long a pause waits for the host's other tasks */
	pthread_t flusher;
	atomic_bool flushes;
};

/* The thread that replays calls these, before its first turn and after its last. */
void turns_join(struct turns *turns);
void turns_leave(struct turns *turns);
/* Waits for this guest's turn in @round. Returns false if it is to stop instead. */
bool turn_begin(struct turns *turns, uint64_t round);
/* Within a turn. It may pause, now that @pages more have come in. */
void turn_count_faults(struct turns *turns, uint64_t pages);
void turn_end(struct turns *turns);
/* After this guest's last turn, so that it is still woken in the pauses of the others'. */
void turns_await_others(struct turns *turns);

#endif
