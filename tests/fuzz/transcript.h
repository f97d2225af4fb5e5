/* SPDX-License-Identifier: MIT */
/* All that a reply parser makes of some bytes, as text, so that two passes can be compared. */
#ifndef TESTS_TRANSCRIPT_H
#define TESTS_TRANSCRIPT_H

#include "common/text.h"
#include "loadgen/memcached/protocols/protocol.h"

static inline unsigned int checksum(const char *bytes, size_t count)
{
	unsigned int sum = 0;

	while (count--)
		sum = 31 * sum + (unsigned char)*bytes++;
	return sum;
}

static inline void note_reply(struct text *out, const struct protocol *protocol,
			      const struct reply *reply)
{
	static const char *const kinds[] = { "stored", "value", "miss", "end", "refused" };

	text_addf(out, "%s", kinds[reply->kind]);
	if (reply->kind == REPLY_REFUSED)
		text_addf(out, " %d", reply->refusal);
	if (reply->kind == REPLY_VALUE)
		text_addf(out, " %zu %x", reply->size, checksum(reply->value, reply->size));
	if (reply->kind == REPLY_VALUE && protocol->names_hits)
		text_addf(out, " %x", checksum(reply->key, reply->key_length));
	text_addf(out, ";");
}

/* The bytes arrive in pieces of 1 to @piece, chosen by @seed; or all at once if @piece is 0. */
static inline char *transcribe(const struct protocol *protocol, const char *bytes, size_t count,
			       size_t piece, uint64_t seed)
{
	struct text out = {};
	size_t used = 0, arrived = piece ? 0 : count;
	ssize_t length = 0;

	while (length >= 0 && used < count) {
		/* A copy of the exact size, so that a sanitizer sees any read past it. */
		auto_free char *copy =
			memcpy(xcalloc(arrived - used, 1), bytes + used, arrived - used);
		struct reply reply;
		struct error err;

		length = protocol->parse(copy, arrived - used, &reply, &err);
		seed = seed * 6364136223846793005 + 1;
		if (length < 0)
			text_addf(&out, "error: %s", err.text);
		else if (length)
			note_reply(&out, protocol, &reply);
		else if (arrived == count)
			break;
		else
			arrived = MIN(arrived + 1 + (seed >> 33) % (piece ?: 1), count);
		used += MAX(length, 0);
	}
	return text_steal(&out);
}

#endif
