// SPDX-License-Identifier: MIT
/*
 * Speaks memcached's meta protocol:
 *
 *	ms KEY SIZE [T EXPIRY] CRLF VALUE CRLF		HD CRLF
 *	mg KEY v CRLF					VA SIZE CRLF VALUE CRLF, or EN CRLF
 */
#include "loadgen/memcached/protocols/line.h"

static char *encode(char *at, const struct request *request, const struct key *key, char **value)
{
	if (request->kind != OP_SET)
		return PUT(mempcpy(PUT(at, "mg "), key->text, key->length), " v\r\n");
	at = mempcpy(PUT(at, "ms "), key->text, key->length);
	at = put_number(PUT(at, " "), request->size);
	if (request->expiry)
		at = put_number(PUT(at, " T"), request->expiry);
	return line_put_value(at, request->size, value);
}

static ssize_t parse(const char *bytes, size_t count, struct reply *reply, struct error *err)
{
	struct line line;
	ssize_t length = line_open(&line, bytes, count, err);

	if (length <= 0)
		return length;
	if (line_take(&line, "VA "))
		return line_take_value(&line, reply, err);
	if (line_is(&line, "EN"))
		reply->kind = REPLY_MISS;
	else if (line_is(&line, "HD") || line_is(&line, "HD "))
		reply->kind = REPLY_STORED;
	else
		return line_take_complaint(&line, reply, err);
	return length;
}

const struct protocol meta_protocol = { .encode = encode, .parse = parse };
