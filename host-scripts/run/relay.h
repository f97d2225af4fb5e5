/* SPDX-License-Identifier: MIT */
/*
 * Both ends of the way out of the lab. The launcher inside has a record that sends everything as
 * messages, and the launcher outside replays them into its own. Nothing else knows of this.
 */
#ifndef RUN_RELAY_H
#define RUN_RELAY_H

#include "result/record.h"

struct relay {
	struct record record;
	int fd;
	uint64_t last_tick;
};

/* The inner end. Free the record's result afterwards. */
void relay_init(struct relay *relay, int fd);

/* The outer end. Sets @new_result if @message has replaced the result, which is then unsaved. */
int relay_replay(struct record *record, const json_t *message, bool *new_result, struct error *err);

#endif
