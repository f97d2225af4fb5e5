/* SPDX-License-Identifier: MIT */
/* What one connection asks for, in order: sets and gets, keys, sizes and expiries. */
#ifndef LOAD_STREAM_H
#define LOAD_STREAM_H

#include "loadgen/memcached/random.h"

/* OP_GET is every get that is not for a hot key of pattern H. */
enum op_kind {
	OP_SET,
	OP_GET,
	OP_HOT_GET,
	OP_KINDS
};

/* One key. A multi-key get is several of these, and counts as one op. */
struct request {
	uint64_t id;
	uint32_t size, expiry; /* of a set */
	enum op_kind kind;
	bool first, last; /* of its op */
};

struct stream {
	const struct load_options *options;
	struct range keys;
	uint64_t set_cursor, get_cursor;
	uint64_t ops;	    /* that are complete */
	uint64_t step;	    /* within the cycle of --ratio */
	uint64_t keys_left; /* of the op */
	bool hot;
	size_t list_index;
	uint64_t list_used;
	struct random random;
};

void stream_init(struct stream *stream, const struct load_options *options, uint64_t index,
		 unsigned int seed);
/* @second, counted from the start of the run, places the hot set. */
void stream_next(struct stream *stream, uint64_t second, struct request *request);

/* Writes @number in decimal, without a NUL, and returns the end. */
static inline char *put_number(char *at, uint64_t number)
{
	char *end = at + 1;

	for (uint64_t rest = number; rest >= 10; rest /= 10)
		end++;
	for (char *digit = end; digit > at; number /= 10)
		*--digit = (char)('0' + number % 10);
	return end;
}

/* A key's text. The prefix is written once, and the id for each use. */
struct key {
	size_t prefix_length, length;
	char text[MAX_KEY_LENGTH + 1];
};

void key_init(struct key *key, const char *prefix);

static inline const struct key *key_format(struct key *key, uint64_t id)
{
	char *end = put_number(key->text + key->prefix_length, id);

	*end = '\0';
	key->length = end - key->text;
	return key;
}

#endif
