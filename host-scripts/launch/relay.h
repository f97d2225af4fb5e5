/* SPDX-License-Identifier: MIT */
/*
 * Both ends of the way out of the lab. The launcher inside has a record that sends everything as
 * messages, and the launcher outside replays them into its own. Nothing else knows of this.
 */
#ifndef LAUNCH_RELAY_H
#define LAUNCH_RELAY_H

#include "common/text.h"
#include "result/record.h"

struct relay {
	struct record record;
	int fd;
	uint64_t last_tick;
};

/* The inner end. Free the record's result afterwards. */
void relay_init(struct relay *relay, int fd);

static inline int relay_fd(const struct record *inner)
{
	return ((const struct relay *)inner)->fd;
}

/* A message that carries any bytes, and the way to add those to @bytes. */
json_t *relay_pack(const char *type, const void *bytes, size_t count);
void relay_unpack(const json_t *message, struct text *bytes);

/* The outer end. Sets @new_result if @message has replaced the result, which is then unsaved. */
int relay_replay(struct record *record, const json_t *message, bool *new_result, struct error *err);

#endif
