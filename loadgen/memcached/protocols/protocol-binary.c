// SPDX-License-Identifier: MIT
/*
 * Speaks memcached's binary protocol.
 *
 * A packet is a header, then extras, key and value. Numbers are big-endian.
 */
#include <endian.h>

#include "loadgen/memcached/protocols/line.h"

struct header {
	uint8_t magic, opcode;
	uint16_t key_length;
	uint8_t extras_length, data_type;
	uint16_t status;
	uint32_t body_length, opaque;
	uint64_t cas;
};

enum {
	MAGIC_REQUEST = 0x80,
	MAGIC_REPLY = 0x81
};
enum {
	OPCODE_GET = 0x00,
	OPCODE_SET = 0x01,
	OPCODE_SASL_AUTH = 0x21
};
enum {
	FOUND = 0x00,
	NOT_FOUND = 0x01,
	TOO_LARGE = 0x03,
	AUTH_ERROR = 0x20,
	NO_MEMORY = 0x82
};

static char *put_header(char *at, uint8_t opcode, size_t extras, size_t key, size_t value)
{
	const struct header header = {
		.magic = MAGIC_REQUEST,
		.opcode = opcode,
		.key_length = htobe16(key),
		.extras_length = extras,
		.body_length = htobe32(extras + key + value),
	};

	return mempcpy(at, &header, sizeof(header));
}

static char *encode(char *at, const struct request *request, const struct key *key, char **value)
{
	const uint32_t flags_and_expiry[] = { 0, htobe32(request->expiry) };

	if (request->kind != OP_SET)
		return mempcpy(put_header(at, OPCODE_GET, 0, key->length, 0), key->text,
			       key->length);
	at = put_header(at, OPCODE_SET, sizeof(flags_and_expiry), key->length, request->size);
	at = mempcpy(at, flags_and_expiry, sizeof(flags_and_expiry));
	*value = mempcpy(at, key->text, key->length);
	return *value + request->size;
}

/* PLAIN's message is NUL USER NUL PASSWORD (RFC 4616). */
char *binary_encode_login(const char *credentials, size_t *length)
{
	size_t message = 1 + strlen(credentials);
	char *request = xcalloc(sizeof(struct header) + sizeof("PLAIN") + message, 1);
	char *user =
		PUT(put_header(request, OPCODE_SASL_AUTH, 0, strlen("PLAIN"), message), "PLAIN") +
		1;

	*length = stpcpy(user, credentials) - request;
	*strchrnul(user, ':') = '\0';
	return request;
}

static void classify(const struct header *header, struct reply *reply)
{
	unsigned int status = be16toh(header->status);
	bool get = header->opcode == OPCODE_GET;

	if (status == FOUND) {
		reply->kind = get ? REPLY_VALUE : REPLY_STORED;
	} else if (status == NOT_FOUND && get) {
		reply->kind = REPLY_MISS;
	} else {
		reply->kind = REPLY_REFUSED;
		reply->refusal = status == TOO_LARGE  ? REFUSED_SIZE :
				 status == NO_MEMORY  ? REFUSED_MEMORY :
				 status == AUTH_ERROR ? REFUSED_LOGIN :
							REFUSED_OTHER;
	}
}

/* Over its limit of connections, memcached answers even a binary client in text. */
static ssize_t reject_text(const char *bytes, size_t count, struct error *err)
{
	struct line line;
	ssize_t length;

	if (bytes[0] < 'A' || bytes[0] > 'Z')
		return error_set(err, STATUS_FAIL,
				 "a reply starts with 0x%02x, so it is not in the binary protocol",
				 (unsigned char)bytes[0]);
	length = line_open(&line, bytes, count, err);
	return length > 0 ? line_reject(&line, err) : length;
}

static ssize_t parse(const char *bytes, size_t count, struct reply *reply, struct error *err)
{
	struct header header;
	size_t body, skip;

	if (count && (unsigned char)bytes[0] != MAGIC_REPLY)
		return reject_text(bytes, count, err);
	if (count < sizeof(header))
		return 0;
	memcpy(&header, bytes, sizeof(header));
	body = be32toh(header.body_length);
	skip = header.extras_length + be16toh(header.key_length);
	if (header.opcode > OPCODE_SET && header.opcode != OPCODE_SASL_AUTH)
		return error_set(err, STATUS_FAIL,
				 "a reply has the opcode 0x%02x, which we never send",
				 header.opcode);
	if (body < skip)
		return error_set(err, STATUS_FAIL,
				 "a reply is shorter than its own key and extras");
	if (body - skip > MAX_VALUE_SIZE)
		return error_set(err, STATUS_FAIL,
				 "the server announced a value larger than memcached can hold");
	if (count < sizeof(header) + body)
		return 0;
	classify(&header, reply);
	reply->value = bytes + sizeof(header) + skip;
	reply->size = body - skip;
	return (ssize_t)(sizeof(header) + body);
}

const struct protocol binary_protocol = { .encode = encode, .parse = parse };
