// SPDX-License-Identifier: MIT
/*
 * Speaks memcached's text protocol:
 *
 *	set KEY FLAGS EXPIRY SIZE CRLF VALUE CRLF	STORED CRLF
 *	get KEY... CRLF					(VALUE KEY FLAGS SIZE CRLF VALUE CRLF)...
 *							END CRLF
 */
#include "loadgen/memcached/protocols/line.h"

static char *encode(char *at, const struct request *request, const struct key *key, char **value)
{
	if (request->kind != OP_SET) {
		at = request->first ? PUT(at, "get ") : PUT(at, " ");
		at = mempcpy(at, key->text, key->length);
		return request->last ? PUT(at, "\r\n") : at;
	}
	at = mempcpy(PUT(at, "set "), key->text, key->length);
	at = put_number(PUT(at, " 0 "), request->expiry);
	at = put_number(PUT(at, " "), request->size);
	return line_put_value(at, request->size, value);
}

static ssize_t parse(const char *bytes, size_t count, struct reply *reply, struct error *err)
{
	struct line line;
	ssize_t length = line_open(&line, bytes, count, err);

	if (length <= 0)
		return length;
	if (line_take(&line, "VALUE ")) {
		reply->key = line.at;
		reply->key_length = line_take_word(&line);
		line_take_word(&line);
		return line_take_value(&line, reply, err);
	}
	if (line_is(&line, "END"))
		reply->kind = REPLY_END;
	else if (line_is(&line, "STORED"))
		reply->kind = REPLY_STORED;
	else
		return line_take_complaint(&line, reply, err);
	return length;
}

const struct protocol text_protocol = { .encode = encode, .parse = parse, .names_hits = true };
