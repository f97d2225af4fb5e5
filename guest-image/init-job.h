/* SPDX-License-Identifier: MIT */
/* Jobs are the programs that the launcher starts. Their output and exit status go to @port. */
#ifndef INIT_JOB_H
#define INIT_JOB_H

#include "common/message.h"

enum stream {
	STREAM_OUT,
	STREAM_ERR,
	STREAM_REPORTS,
	STREAMS
};

struct job_process {
	pid_t pid; /* 0 if the slot is free */
	char *name;
	int fds[STREAMS];
	struct inbox reports;
	char *socket;	    /* that it should listen on; NULL once it does */
	uint64_t oom_kills; /* the machine's, when it started */
};

/* @request is a message of the type "start". */
int job_start(struct job_process *job, const json_t *request, struct error *err);
/* Returns whether there may be more to read. */
bool job_forward(struct job_process *job, enum stream stream, int port);
/* Sends "ready" once the job's socket accepts connections. */
void job_check_socket(struct job_process *job, int port);
/* Sends the rest of the job's output, then "exit", and frees the slot. */
void job_end(struct job_process *job, int status, int port);

#endif
