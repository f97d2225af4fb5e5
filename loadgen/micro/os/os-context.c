// SPDX-License-Identifier: MIT
/*
 * Measures context switches.
 *
 * A token goes round a ring of pipes, and each process reads its own memory when it has it.
 */
#include "common/process.h"
#include "loadgen/micro/os/os-channel.h"

#define MOST_PROCESSES 16

struct ring {
	struct timing *timing;
	int pipes[MOST_PROCESSES + 1][2]; /* the last is for the overhead */
	pid_t peers[MOST_PROCESSES];
};

static int take_token(const struct ring *ring, size_t pipe)
{
	if (byte_receive(ring->pipes[pipe][0]))
		return -1;
	os_read_words(ring->timing->os->buffer, ring->timing->size);
	return 0;
}

static void pass_on(const struct ring *ring, size_t index)
{
	/* Until it writes, it shares these pages with the others. */
	memset(ring->timing->os->buffer, (int)index, OS_CHUNK);
	while (!take_token(ring, index) &&
	       !byte_send(ring->pipes[(index + 1) % ring->timing->how][1]))
		;
	_exit(0);
}

static int go_round(void *context, uint64_t count)
{
	const struct ring *ring = context;

	while (count--)
		if (byte_send(ring->pipes[1][1]) || take_token(ring, 0))
			return -1;
	return 0;
}

static int go_alone(void *context, uint64_t count)
{
	const struct ring *ring = context;
	size_t spare = ring->timing->how;

	for (count *= ring->timing->how; count--;)
		if (byte_send(ring->pipes[spare][1]) || take_token(ring, spare))
			return -1;
	return 0;
}

static int measure(struct ring *ring)
{
	struct timing *timing = ring->timing;
	double hop = 1.0 / timing->how;

	for (size_t i = 0; i <= timing->how; i++)
		if (pipe(ring->pipes[i]))
			return -1;
	for (size_t i = 1; i < timing->how; i++) {
		ring->peers[i] = process_fork(false);
		if (ring->peers[i] < 0)
			return -1;
		if (!ring->peers[i])
			pass_on(ring, i);
	}
	memset(timing->os->buffer, 0, OS_CHUNK);
	return os_time(timing, &(struct timed){ ring, { { go_round, hop }, { go_alone, -hop } } });
}

int os_context(struct timing *timing)
{
	struct ring ring = { timing };
	int result;

	memset(ring.pipes, -1, sizeof(ring.pipes));
	result = measure(&ring);
	for (size_t i = 0; i < timing->how; i++)
		peer_stop(ring.peers[i]);
	for (size_t i = 0; i <= timing->how; i++) {
		close_fd(&ring.pipes[i][0]);
		close_fd(&ring.pipes[i][1]);
	}
	return result;
}
