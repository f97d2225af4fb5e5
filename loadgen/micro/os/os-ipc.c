// SPDX-License-Identifier: MIT
/* Measures pipes and sockets between two processes. */
#include <sys/select.h>
#include <sys/socket.h>

#include "common/file.h"
#include "common/process.h"
#include "loadgen/micro/os/os-channel.h"

static void echo(struct channel *channel)
{
	while (!byte_receive(channel->in) && !byte_send(channel->out))
		;
}

static int ping(void *context, uint64_t count)
{
	const struct channel *channel = context;

	while (count--)
		if (byte_send(channel->out) || byte_receive(channel->in))
			return -1;
	return 0;
}

int os_round_trip(struct timing *timing)
{
	auto_channel struct channel channel = CHANNEL_CLOSED;

	return channel_open(&channel, timing, timing->how, echo) ?:
		       os_time_loop(timing, ping, &channel);
}

static void pour(struct channel *channel)
{
	memset(channel->buffer, 1, OS_CHUNK);
	while (!write_all(channel->out, channel->buffer, OS_CHUNK))
		;
}

static int drain(void *context, uint64_t count)
{
	const struct channel *channel = context;

	for (uint64_t left = count * OS_CHUNK; left;) {
		ssize_t got = read(channel->in, channel->buffer, MIN(left, OS_CHUNK));

		if (got <= 0) {
			errno = got ? errno : EPIPE;
			return -1;
		}
		left -= got;
	}
	return 0;
}

int os_stream(struct timing *timing)
{
	auto_channel struct channel channel = CHANNEL_CLOSED;

	timing->bytes = OS_CHUNK;
	return channel_open(&channel, timing, timing->how, pour) ?:
		       os_time_loop(timing, drain, &channel);
}

struct selection {
	fd_set set;
	int end;
};

static int select_all(void *context, uint64_t count)
{
	const struct selection *selection = context;

	while (count--) {
		fd_set writable = selection->set;

		if (select(selection->end, NULL, &writable, NULL, &(struct timeval){}) < 0)
			return -1;
	}
	return 0;
}

int os_select(struct timing *timing)
{
	auto_channel struct channel channel = CHANNEL_CLOSED;
	struct selection selection = {};
	int result = channel_open(&channel, timing, BY_TCP, echo);

	for (unsigned int i = 0; !result && i < timing->how; i++) {
		int fd = dup(channel.out);

		if (fd >= FD_SETSIZE) {
			close_fd(&fd);
			errno = EMFILE;
		}
		if (fd < 0)
			result = -1;
		else
			FD_SET(fd, &selection.set);
		selection.end = MAX(selection.end, fd + 1);
	}
	result = result ?: os_time_loop(timing, select_all, &selection);
	for (int fd = 0; fd < selection.end; fd++)
		if (FD_ISSET(fd, &selection.set))
			close(fd);
	return result;
}

static int connect_and_close(void *address, uint64_t count)
{
	while (count--) {
		auto_close int fd = socket(AF_INET, SOCK_STREAM, 0);

		if (fd < 0 || connect(fd, address, sizeof(struct sockaddr_in)))
			return -1;
	}
	return 0;
}

static void accept_for_ever(int listener)
{
	for (;;) {
		auto_close int fd = accept(listener, NULL, NULL);

		byte_receive(fd);
	}
}

int os_connect(struct timing *timing)
{
	struct sockaddr_in address;
	auto_close int listener = loopback_socket(SOCK_STREAM, &address);
	pid_t peer = listener < 0 ? -1 : process_fork(false);
	int result;

	if (!peer)
		accept_for_ever(listener);
	result = peer < 0 ? -1 : os_time_loop(timing, connect_and_close, &address);
	peer_stop(peer);
	return result;
}
