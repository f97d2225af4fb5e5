// SPDX-License-Identifier: MIT
/*
 * The I/O engine that uses io_uring.
 *
 * Each client has at most one send and one receive under way.
 */
#include <liburing.h>

#include "loadgen/memcached/engines/engine.h"

/* The low bits of user_data; the rest is the client's index. */
enum action {
	ACTION_SEND,
	ACTION_RECEIVE,
	ACTION_TICK,
	ACTION_BITS = 2
};

/* With no more than this unanswered, a socket has room, and a send completes as it is submitted. */
#define SURE_TO_FIT ((size_t)12 << 10)

struct slot {
	bool sending, receiving;
};

struct uring {
	struct io_uring ring;
	struct worker *worker;
	struct __kernel_timespec tick;
	unsigned int instant_sends; /* queued since the last submission */
	uint16_t receive_flags;
	struct slot slots[];
};

static int setup(struct io_uring *ring, unsigned int entries, struct error *err)
{
	struct io_uring_params params = {};
	int result = -EINVAL;

#ifdef IORING_SETUP_DEFER_TASKRUN
	params.flags = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN;
	result = io_uring_queue_init_params(entries, ring, &params);
#endif
	if (result == -EINVAL) {
		params = (struct io_uring_params){};
		result = io_uring_queue_init_params(entries, ring, &params);
	}
	if (result)
		return error_set(err, STATUS_SKIP, "this kernel does not allow io_uring (%s)",
				 strerror(-result));
	if (params.features & IORING_FEAT_EXT_ARG)
		return 0;
	io_uring_queue_exit(ring);
	return error_set(err, STATUS_SKIP,
			 "this kernel's io_uring is older than that of Linux 5.11");
}

static int uring_probe(struct error *err)
{
	struct io_uring ring;

	if (setup(&ring, 1, err))
		return -1;
	io_uring_queue_exit(&ring);
	return 0;
}

/* A kernel that took DEFER_TASKRUN (Linux 6.1) has these too. */
static void use_newer_features(struct uring *uring)
{
#ifdef IORING_SETUP_DEFER_TASKRUN
	if (!(uring->ring.flags & IORING_SETUP_DEFER_TASKRUN))
		return;
	/* The reply cannot be there yet, so trying to receive it first is wasted. */
	if (uring->worker->options->pipeline == 1)
		uring->receive_flags = IORING_RECVSEND_POLL_FIRST;
	io_uring_register_ring_fd(&uring->ring);
#endif
}

static void *uring_open(struct worker *worker, struct error *err)
{
	size_t clients = worker->options->clients;
	struct uring *uring = xcalloc(1, sizeof(*uring) + clients * sizeof(*uring->slots));

	uring->worker = worker;
	uring->tick.tv_nsec = TICK_NS;
	/* Room for all that can be under way, so that getting an entry never fails. */
	if (!setup(&uring->ring, 2 * clients + 1, err)) {
		use_newer_features(uring);
		return uring;
	}
	error_fix(err, "raise ulimit -l, or use --engine libevent");
	free(uring);
	return NULL;
}

static void uring_close(void *state)
{
	struct uring *uring = state;

	io_uring_queue_exit(&uring->ring);
	free(uring);
}

static void queue_tick(struct uring *uring)
{
	struct io_uring_sqe *sqe = io_uring_get_sqe(&uring->ring);

	io_uring_prep_timeout(sqe, &uring->tick, 0, 0);
	sqe->user_data = ACTION_TICK;
}

static int pump(struct uring *uring, size_t index, struct error *err)
{
	struct client *client = &uring->worker->clients[index];
	struct slot *slot = &uring->slots[index];
	struct wire *wire = &client->wire;
	struct io_uring_sqe *sqe;

	if (!slot->sending && wire_refill(client, err))
		return -1;
	if (!slot->sending && wire_unsent(client)) {
		sqe = io_uring_get_sqe(&uring->ring);
		io_uring_prep_send(sqe, wire->fd, wire->out + wire->out_sent, wire_unsent(client),
				   MSG_NOSIGNAL);
		sqe->user_data = index << ACTION_BITS | ACTION_SEND;
		slot->sending = true;
		uring->instant_sends += client->in_flight * wire->largest_op <= SURE_TO_FIT;
	}
	if (!slot->receiving && client->in_flight) {
		sqe = io_uring_get_sqe(&uring->ring);
		io_uring_prep_recv(sqe, wire->fd, wire->in + wire->in_length,
				   wire->in_capacity - wire->in_length, 0);
		sqe->ioprio = uring->receive_flags;
		sqe->user_data = index << ACTION_BITS | ACTION_RECEIVE;
		slot->receiving = true;
	}
	return 0;
}

static int pump_all(struct uring *uring, struct error *err)
{
	for (size_t i = 0; i < uring->worker->options->clients; i++)
		if (pump(uring, i, err))
			return -1;
	return 0;
}

static int complete(struct uring *uring, const struct io_uring_cqe *cqe, struct error *err)
{
	size_t index = cqe->user_data >> ACTION_BITS;
	struct client *client = &uring->worker->clients[index];

	switch (cqe->user_data & ((1 << ACTION_BITS) - 1)) {
	case ACTION_SEND:
		uring->slots[index].sending = false;
		return wire_sent(client, cqe->res, err) ?: pump(uring, index, err);
	case ACTION_RECEIVE:
		uring->slots[index].receiving = false;
		return wire_received(client, cqe->res, err) ?: pump(uring, index, err);
	default:
		queue_tick(uring);
		return 0;
	}
}

static int submit_and_wait(struct uring *uring)
{
	struct __kernel_timespec time = {};
	struct io_uring_cqe *cqe;
	/* Returning for a send that is done at once would double the system calls. */
	unsigned int wanted = uring->instant_sends + 1;
	int result;

	uring->instant_sends = 0;
	if (!uring->worker->options->rate)
		return io_uring_submit_and_wait(&uring->ring, wanted);
	result = io_uring_submit(&uring->ring);
	time.tv_nsec = (long long)worker_time_to_next_request(uring->worker);
	return result < 0 ? result : io_uring_wait_cqe_timeout(&uring->ring, &cqe, &time);
}

static int turn(struct uring *uring, struct error *err)
{
	int result = submit_and_wait(uring);
	/* Count before reading the clock: what completes later belongs to the next turn. */
	unsigned int ready = io_uring_cq_ready(&uring->ring);

	if (result < 0 && result != -EINTR && result != -ETIME && result != -EAGAIN)
		return error_set(err, STATUS_ERROR, "io_uring_enter: %s", strerror(-result));
	worker_wake(uring->worker);
	while (ready--) {
		struct io_uring_cqe *cqe;

		if (io_uring_peek_cqe(&uring->ring, &cqe))
			break;
		if (complete(uring, cqe, err))
			return -1;
		io_uring_cqe_seen(&uring->ring, cqe);
	}
	if (uring->worker->options->rate && pump_all(uring, err))
		return -1;
	return worker_check(uring->worker, err);
}

static int uring_run(void *state, struct error *err)
{
	struct uring *uring = state;

	queue_tick(uring);
	if (pump_all(uring, err))
		return -1;
	while (worker_running(uring->worker))
		if (turn(uring, err))
			return -1;
	return 0;
}

const struct engine uring_engine = {
	.name = "io_uring",
	.uses_wire = true,
	.probe = uring_probe,
	.open = uring_open,
	.run = uring_run,
	.close = uring_close,
};
