/* SPDX-License-Identifier: MIT */
/*
 * The supervisor of a workload.
 *
 * The workload runs in a child, so that a crash, a kill for memory or a hang gets a cause, and so
 * that reports to the launcher go on meanwhile.
 */
#ifndef MICRO_SUPERVISOR_H
#define MICRO_SUPERVISOR_H

#include "common/json.h"
#include "loadgen/micro/options.h"

struct supervised {
	const struct micro_options *options;
	const char *folder;
	int report_fd;	 /* -1 without a launcher */
	json_t *results; /* as far as it got */
	int signal;	 /* that stopped it, or 0 */
};

/* Under a launcher, the last report is the caller's to send. */
int supervise(struct supervised *run, struct error *err);

#endif
