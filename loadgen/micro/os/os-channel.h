/* SPDX-License-Identifier: MIT */
/* A connection of some kind to a child, which never leaves this machine. */
#ifndef MICRO_OS_CHANNEL_H
#define MICRO_OS_CHANNEL_H

#include <netinet/in.h>

#include "loadgen/micro/os/os.h"

struct channel {
	int in, out; /* one socket twice, or two pipes */
	pid_t peer;
	char *buffer; /* of OS_CHUNK */
};

#define CHANNEL_CLOSED ((struct channel){ -1, -1 })
#define auto_channel __attribute__((cleanup(channel_close)))

/* The peer gets the other end and runs until it is killed. */
int channel_open(struct channel *channel, const struct timing *timing, enum channel_kind kind,
		 void (*peer)(struct channel *theirs));
void channel_close(struct channel *channel);

/* Like channel_close(), it leaves errno alone. */
void peer_stop(pid_t peer);

/* Returns a socket on a free port of the loopback address, or -1. One for a stream listens. */
int loopback_socket(int type, struct sockaddr_in *address);

/* Fails unless it gets or sends a byte. */
int byte_receive(int fd);
int byte_send(int fd);

#endif
