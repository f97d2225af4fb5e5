/* SPDX-License-Identifier: MIT */
/* A client's socket and buffers: turns its ops into bytes, and matches replies to them. */
#ifndef LOAD_WIRE_H
#define LOAD_WIRE_H

#include "loadgen/memcached/protocols/protocol.h"

struct client;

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

int wire_open(struct client *client, struct error *err);
void wire_close(struct client *client);

/* Queues the ops that are due, and reconnects if it is time. No send may be under way. */
int wire_refill(struct client *client, struct error *err);
/* These take what send() or recv() gave: a count, or a negative errno. */
int wire_sent(struct client *client, ssize_t result, struct error *err);
int wire_received(struct client *client, ssize_t result, struct error *err);

#define wire_unsent(client) ((client)->wire.out_length - (client)->wire.out_sent)

#endif
