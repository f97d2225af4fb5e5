/* SPDX-License-Identifier: MIT */
/* Messages during a run: reports for the launcher if it listens, else progress on stderr. */
#ifndef LOAD_LIVE_H
#define LOAD_LIVE_H

#include "loadgen/memcached/load-job.h"

void live_start(const struct job *job);
void live_second(const struct job *job, uint64_t index, const struct stats *stats);
void live_progress(const struct job *job, uint64_t run, const struct measurement *measurement);
void live_end(const struct job *job, uint64_t run, const struct measurement *measurement);
void live_warning(const struct job *job, const char *text);
/* Tells the launcher the server's own statistics, by which it judges misses. */
int live_server_stats(const struct job *job, struct error *err);

#endif
