/* SPDX-License-Identifier: MIT */
/* The form of "touch" that replays a list, and counts refaults. Its files share this. */
#ifndef WORKLOAD_REPLAY_REPLAY_H
#define WORKLOAD_REPLAY_REPLAY_H

#include "workload/replay/board.h"
#include "workload/workload.h"

extern const struct workload replay_workload;

/* phase.own */
struct replay_phase {
	struct list_options options;
	uint32_t trace[]; /* the user's accesses, if the pattern is that */
};

static inline struct replay_phase *replay_of(const struct phase *phase)
{
	return phase->own;
}

/* job.own */
struct replay_report {
	struct board *board; /* the first job owns it, and its file */
	int file;
	struct seat *seat;
	bool ended;
	uint64_t kept, all_kept, optimum; /* once it has been recorded; the first two in pages */
};

/* plan-replay.c */
int replay_plan(struct workplan *work, struct phase *phase, const char *line, struct error *err);
void replay_describe(const struct workplan *work, const struct phase *phase, struct text *out);

/* report-replay.c */
int replay_take_report(struct job *job, const json_t *message, struct error *err);
void replay_record(const job_list *jobs, struct record *record, struct phase_result *about);
void replay_judge_work(const struct job *job, struct verdict *verdict, evidence_list *list);
struct expected_swap_ins replay_expect_swap_ins(const struct job *job, uint64_t limit,
						uint64_t page_size);

#endif
