/* SPDX-License-Identifier: MIT */
/* Has a bare guest's first vCPU replay its list from the board, in a thread of its own. */
#ifndef BARE_REPLAY_PLAYER_H
#define BARE_REPLAY_PLAYER_H

#include <pthread.h>

#include "bare/replay/turns.h"
#include "bare/vm.h"

/* It must not move. */
struct player {
	struct vm *vm;
	const char *cgroup;
	pthread_attr_t attributes;
	struct turns turns;
	struct seat *seat;
	uint64_t preemptions;
	bool lacks_folios; /* as found when the pages were last renewed */
	pthread_t thread;
	atomic_bool busy, stop;
	struct error error; /* STATUS_PASS unless it has failed */
};

/* It comes before the launcher measures what the process itself holds. */
int player_create(struct player *player, struct vm *vm, const char *cgroup, struct error *err);
/* @args are those that follow REPLAY_JOB. */
int player_prepare(struct player *player, char *const *args, struct error *err);
int player_start(struct player *player, struct error *err);
/* A count that rises while this guest or any other gets somewhere. */
uint64_t player_progress(const struct player *player);
/* Once it is no longer busy. */
void player_finish(struct player *player);

#endif
