/* SPDX-License-Identifier: MIT */
/* A client's socket, its buffers, and the keys that await a reply. */
#ifndef LOAD_WIRE_STATE_H
#define LOAD_WIRE_STATE_H

#include "loadgen/memcached/protocols/protocol.h"

/* A key that awaits its reply. */
struct pending {
	uint64_t id, start;
	enum op_kind kind;
	bool last;
};

struct wire {
	const struct protocol *protocol;
	int fd;

	char *out; /* the bytes from out_sent to out_length are to be sent */
	size_t out_sent, out_length, out_capacity, largest_op;
	char *in; /* the engine receives at in_length, where there is always room */
	size_t in_length, in_capacity;

	struct pending *ring;
	size_t head, tail, mask;
	bool awaiting_end; /* the last key of a get has hit, and REPLY_END must follow */
	bool op_refused;
	enum refusal refusal;
};

#endif
