// SPDX-License-Identifier: MIT
/* Opens pipes and sockets to a child process, for the measurements of IPC. */
#include "loadgen/micro/os/os-channel.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "common/process.h"

int loopback_socket(int type, struct sockaddr_in *address)
{
	int fd = socket(AF_INET, type, 0);
	socklen_t length = sizeof(*address);

	*address = (struct sockaddr_in){ AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	if (fd >= 0 && (bind(fd, address, length) || getsockname(fd, address, &length) ||
			(type == SOCK_STREAM && listen(fd, SOMAXCONN))))
		close_fd(&fd);
	return fd;
}

static int pair_udp(int ends[2])
{
	struct sockaddr_in addresses[2];

	for (size_t i = 0; i < 2; i++)
		if ((ends[i] = loopback_socket(SOCK_DGRAM, &addresses[i])) < 0)
			return -1;
	return connect(ends[0], &addresses[1], sizeof(*addresses)) ?:
		       connect(ends[1], &addresses[0], sizeof(*addresses));
}

static int pair_tcp(int ends[2])
{
	struct sockaddr_in address;
	auto_close int listener = loopback_socket(SOCK_STREAM, &address);

	ends[0] = listener < 0 ? -1 : socket(AF_INET, SOCK_STREAM, 0);
	if (ends[0] < 0 || connect(ends[0], &address, sizeof(address)))
		return -1;
	ends[1] = accept(listener, NULL, NULL);
	return ends[1] < 0 ? -1 : 0;
}

static int connect_ends(struct channel *ours, struct channel *theirs, enum channel_kind kind)
{
	int there[2] = { -1, -1 }, back[2] = { -1, -1 }, result;

	if (kind == BY_PIPE) {
		result = pipe(there) ?: pipe(back);
	} else {
		result = kind == BY_UDP ? pair_udp(there) :
			 kind == BY_TCP ? pair_tcp(there) :
					  socketpair(AF_UNIX, SOCK_STREAM, 0, there);
		if (!result) {
			back[0] = dup(there[1]);
			back[1] = dup(there[0]);
		}
	}
	ours->in = back[0];
	ours->out = there[1];
	theirs->in = there[0];
	theirs->out = back[1];
	return result;
}

int channel_open(struct channel *channel, const struct timing *timing, enum channel_kind kind,
		 void (*peer)(struct channel *theirs))
{
	auto_channel struct channel theirs = CHANNEL_CLOSED;

	channel->buffer = theirs.buffer = timing->os->buffer;
	if (connect_ends(channel, &theirs, kind))
		return -1;
	channel->peer = process_fork(false);
	if (channel->peer)
		return channel->peer < 0 ? -1 : 0;
	close(channel->in);
	close(channel->out);
	peer(&theirs);
	_exit(0);
}

void peer_stop(pid_t peer)
{
	int errnum = errno;

	if (peer > 0 && !kill(peer, SIGKILL))
		waitpid(peer, NULL, 0);
	errno = errnum;
}

void channel_close(struct channel *channel)
{
	peer_stop(channel->peer);
	close_fd(&channel->in);
	close_fd(&channel->out);
}

int byte_receive(int fd)
{
	char byte;
	ssize_t got = read(fd, &byte, 1);

	if (!got)
		errno = EPIPE;
	return got == 1 ? 0 : -1;
}

int byte_send(int fd)
{
	return write(fd, "", 1) == 1 ? 0 : -1;
}
