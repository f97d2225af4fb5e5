/* SPDX-License-Identifier: MIT */
/* The operations that each memcached protocol provides. */
#ifndef LOAD_PROTOCOL_H
#define LOAD_PROTOCOL_H

#include "loadgen/memcached/stream.h"

/* No request takes more than this, besides its key and value. */
#define MAX_REQUEST_OVERHEAD 48
#define BINARY_HEADER 24

enum reply_kind {
	REPLY_STORED,
	REPLY_VALUE,
	REPLY_MISS,
	REPLY_END,
	REPLY_REFUSED
};
enum refusal {
	REFUSED_SIZE,
	REFUSED_MEMORY,
	REFUSED_LOGIN,
	REFUSED_OTHER,
	REFUSALS
};

/* Points into the bytes that it was parsed from. */
struct reply {
	enum reply_kind kind;
	enum refusal refusal;
	const char *key, *value; /* the key only if the protocol names hits */
	size_t key_length, size;
};

struct protocol {
	/*
	 * Writes a request at @at and returns its end. A set leaves room for the value at *@value.
	 */
	char *(*encode)(char *at, const struct request *request, const struct key *key,
			char **value);
	/* Returns the length of the first reply in @bytes, 0 if it is incomplete, or -1. */
	ssize_t (*parse)(const char *bytes, size_t count, struct reply *reply, struct error *err);
	/* A get is answered by its hits, by name, and then REPLY_END. Else each key has a reply. */
	bool names_hits;
};

extern const struct protocol binary_protocol, text_protocol, meta_protocol;

static inline const struct protocol *protocol_get(enum protocol_id id)
{
	static const struct protocol *const protocols[] = {
		[PROTOCOL_BINARY] = &binary_protocol,
		[PROTOCOL_TEXT] = &text_protocol,
		[PROTOCOL_META] = &meta_protocol,
	};

	return protocols[id];
}

/* Returns the request that logs in with "USER:PASSWORD". Success is REPLY_STORED. */
char *binary_encode_login(const char *credentials, size_t *length);

#endif
