// SPDX-License-Identifier: MIT
/*
 * Asks the server which protocols it speaks, on connections of their own.
 *
 * A memcached that is bound to one protocol takes a request in the other for the start of a longer
 * one, and waits. Each of these questions is complete in both protocols, so it gets a reaction.
 */
#include "loadgen/memcached/mismatch.h"

#include <poll.h>

#include "common/file.h"
#include "loadgen/memcached/protocols/protocol.h"

#define PATIENCE_MS 500

/* NOOP, whose opcode is also a newline. */
static const char binary_question[BINARY_HEADER] = "\x80\n";
static const char text_question[] = "version\r\nversion\r\nversion\r\n";

static bool speaks(const struct endpoint *endpoint, const struct load_options *options, bool binary)
{
	struct load_options anonymous = *options;
	auto_close int fd = -1;
	struct error ignored;
	char first;

	anonymous.authenticate = NULL;
	anonymous.request_timeout = 1;
	fd = socket_open(endpoint, &anonymous, &ignored);
	if (fd < 0 || (binary ? write_all(fd, binary_question, sizeof(binary_question)) :
				write_all(fd, text_question, strlen(text_question))))
		return false;
	return poll(&(struct pollfd){ fd, POLLIN }, 1, PATIENCE_MS) > 0 &&
	       read(fd, &first, 1) > 0 && first == (binary ? '\x81' : 'V');
}

int mismatch_check(const struct endpoint *endpoint, const struct load_options *options,
		   struct error *err)
{
	bool binary = options->protocol == PROTOCOL_BINARY;

	if (speaks(endpoint, options, binary) || !speaks(endpoint, options, !binary))
		return 0;
	error_set(err, STATUS_FAIL, "the server speaks only the %s protocol, and not %s",
		  binary ? "text" : "binary", protocol_names[options->protocol]);
	return error_fix(err, "use -P %s, or start memcached without -B",
			 protocol_names[binary ? PROTOCOL_TEXT : PROTOCOL_BINARY]);
}
