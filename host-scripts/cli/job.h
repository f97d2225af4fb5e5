/* SPDX-License-Identifier: MIT */
/* What run and stress share: from arguments to a plan, and from that to a finished record. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "cli/command.h"
#include "run/run.h"

struct job {
	const struct arguments *arguments;
	struct input input;
	struct facts facts;
	struct plan plan;
	struct record record;
};

/* @built_in is as for input_load(). Call job_free() after a failure too. */
int job_init(struct job *job, const struct arguments *arguments, const struct built_in *built_in,
	     struct error *err);
void job_free(struct job *job);
/* The next two do this themselves. */
int job_plan(struct job *job, struct error *err);

/* For --dry-run. */
int job_print_plan(struct job *job, struct error *err);
/* Fails only on bad input. Whatever else goes wrong is in the record's verdict. */
int job_carry_out(struct job *job, const struct task *task, struct error *err);
/* Saves the result for the last time. Returns whether it is ours to print. */
bool job_finish(struct job *job);

/* The files of --junit and --markdown. */
int job_write_for_ci(const struct arguments *arguments, const struct result *result,
		     struct error *err);

/* variants.c: kvmpress run for each of @names. Returns the exit code, or -1. */
int variants_run(const struct arguments *arguments, const struct strv *names, struct error *err);

#endif
