// SPDX-License-Identifier: MIT
/*
 * A minimal memcached client, to compare the cost of kvmpress-load with.
 *
 * usage: floor SOCKET KEYS REQUESTS DEPTH CONNECTIONS
 *
 * The yardstick for kvmpress-load: a blocking client that writes DEPTH random binary gets at once,
 * reads until all are answered, and neither times nor counts anything. It serves several
 * connections in turn, and so never asks which of them has an answer.
 */
#include <endian.h>
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define HEADER_SIZE 24
#define BODY_LENGTH_AT 8
#define MAX_DEPTH 256
#define MAX_CONNECTIONS 256

static char buffer[1 << 22];

static char *put_get(char *request, uint64_t id)
{
	char digits[20], *first = digits + sizeof(digits), *key = request + HEADER_SIZE, *end;

	for (; id; id /= 10)
		*--first = (char)('0' + id % 10);
	end = mempcpy(mempcpy(key, "memtier-", strlen("memtier-")), first,
		      digits + sizeof(digits) - first);
	memset(request, 0, HEADER_SIZE);
	request[0] = (char)0x80;
	request[3] = request[BODY_LENGTH_AT + 3] = (char)(end - key);
	return end;
}

static void await_replies(int fd, unsigned long count)
{
	size_t filled = 0, next = 0; /* where the next reply starts, once that is known */

	while (count || filled < next) {
		uint32_t body;
		ssize_t got;

		if (count && filled >= next + HEADER_SIZE) {
			memcpy(&body, buffer + next + BODY_LENGTH_AT, sizeof(body));
			next += HEADER_SIZE + be32toh(body);
			count--;
			continue;
		}
		got = read(fd, buffer + filled, sizeof(buffer) - filled);
		if (got <= 0)
			errx(1, "the server is gone, or the replies exceed the buffer");
		filled += got;
	}
}

static int connect_to(const char *path)
{
	struct sockaddr_un server = { .sun_family = AF_UNIX };
	int fd = socket(AF_UNIX, SOCK_STREAM, 0);

	snprintf(server.sun_path, sizeof(server.sun_path), "%s", path);
	if (connect(fd, (struct sockaddr *)&server, sizeof(server)))
		err(1, "cannot connect to %s", path);
	return fd;
}

static void send_gets(int fd, unsigned long count, unsigned long keys)
{
	static uint64_t seed = 1;
	char *end = buffer;

	while (count--) {
		seed = seed * 6364136223846793005 + 1;
		end = put_get(end, 1 + (seed >> 32) % keys);
	}
	if (write(fd, buffer, end - buffer) != end - buffer)
		err(1, "cannot send");
}

int main(int argc, char **argv)
{
	unsigned long numbers[4] = {};
	int fds[MAX_CONNECTIONS] = {};

	for (int i = 2; argc == 6 && i < argc; i++)
		numbers[i - 2] = strtoul(argv[i], NULL, 10);

	const unsigned long keys = numbers[0], depth = numbers[2], connections = numbers[3];

	if (!keys || !depth || depth > MAX_DEPTH || !connections || connections > MAX_CONNECTIONS)
		errx(2, "usage: floor SOCKET KEYS REQUESTS DEPTH CONNECTIONS (up to %d and %d)",
		     MAX_DEPTH, MAX_CONNECTIONS);
	for (unsigned long i = 0; i < connections; i++)
		fds[i] = connect_to(argv[1]);
	for (unsigned long i = 0, batches = numbers[1] / depth; i < batches + connections; i++) {
		if (i >= connections)
			await_replies(fds[i % connections], depth);
		if (i < batches)
			send_gets(fds[i % connections], depth, keys);
	}
	return 0;
}
