/* SPDX-License-Identifier: MIT */
/* Messages during a run: reports for the launcher if it listens, else progress on stderr. */
#ifndef LOAD_LIVE_H
#define LOAD_LIVE_H

#include "loadgen/memcached/invocation.h"

void live_start(const struct invocation *invocation);
void live_second(const struct invocation *invocation, uint64_t index, const struct stats *stats);
void live_progress(const struct invocation *invocation, uint64_t run,
		   const struct measurement *measurement);
void live_end(const struct invocation *invocation, uint64_t run,
	      const struct measurement *measurement);
void live_warning(const struct invocation *invocation, const char *text);
/* Tells the launcher the server's own statistics, by which it judges misses. */
int live_server_stats(const struct invocation *invocation, struct error *err);

#endif
