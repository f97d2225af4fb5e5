/* SPDX-License-Identifier: MIT */
/*
 * The loop that runs one phase: a job in every guest, or one on the host. The jobs start up, are
 * released together, and are followed to their end. It knows no workload and no kind of machine.
 */
#ifndef RUN_JOBS_H
#define RUN_JOBS_H

#include "run/run.h"

/* A job on its machine. */
struct running_job {
	struct job job;
	struct machine *machine;
	bool ordered, started, ended;
	bool last, complete; /* as its latest totals say */
	bool failed;	     /* they brought @error */
	struct error error;
	struct event exit; /* EVENT_NONE until it comes */

	struct sample before, rise;	 /* of its machine's counters, around its own requests */
	uint64_t gained;		 /* the most of job.gained that has counted as progress */
	uint64_t last_gain, released_at; /* by its machine's clock */
};

struct jobs;

/* Something to do while the jobs work. A step must neither wait nor watch the machines. */
struct side_work {
	int (*step)(struct side_work *work, struct jobs *jobs, struct error *err);
	char state[48]; /* for the progress line: how far it is, or what it waits for */
};

struct jobs {
	struct run *run;
	const struct phase *phase;
	const char *step;	     /* its name in the series */
	struct side_work *side_work; /* may be NULL */

	LIST_OF(struct running_job) list;
	job_list all; /* the same, as a workload sees them */
	bool released, stopping, ended;
	struct sample before, rise; /* of all counters, from the first request to the last */
};

/* Once the jobs have been released, they have their counters even if this fails. */
int jobs_run(struct jobs *jobs, struct error *err);
/* Has them stop early. */
void jobs_stop(struct jobs *jobs);
void jobs_free(struct jobs *jobs);

static inline bool job_is_complete(const struct running_job *running)
{
	return running->complete && !running->job.more_to_come;
}

#endif
