/* SPDX-License-Identifier: MIT */
/* The runs of kvmpress ab. A block has one run of each variant, at one point of the sweep. */
#ifndef CLI_SCHEDULE_H
#define CLI_SCHEDULE_H

#include "cli/command.h"

struct schedule {
	const struct arguments *arguments;
	struct strv labels; /* one for each variant */
	size_t points;
	uint64_t rounds;
};

/* Which run of all that is. */
struct slot {
	size_t round, point, variant;
};

/* Free @schedule after a failure too. */
int schedule_init(struct schedule *schedule, const struct arguments *arguments, struct error *err);
void schedule_free(struct schedule *schedule);

static inline size_t schedule_length(const struct schedule *schedule)
{
	return schedule->rounds * schedule->points * schedule->labels.count;
}

/* Each round starts one variant later than the last, so that each takes each place as often. */
struct slot schedule_slot(const struct schedule *schedule, size_t number);
/* Adds "run" and its arguments, but for -o. */
void schedule_command(const struct schedule *schedule, struct slot slot, struct strv *argv);
char *schedule_folder(const struct schedule *schedule, struct slot slot, const char *root);

#endif
