// SPDX-License-Identifier: MIT
/*
 * The I/O engine that uses libevent.
 *
 * Sends at once, and waits for room only when the socket is full.
 */
#include <event2/event.h>

#include "loadgen/memcached/engines/engine.h"

struct watch {
	struct loop *loop;
	struct client *client;
	struct event *readable, *writable;
};

struct loop {
	struct event_base *base;
	struct event *timer;
	struct worker *worker;
	struct error *err;
	bool failed;
	struct watch watches[];
};

static void on_event(evutil_socket_t fd, short what, void *argument);

static void on_timer(evutil_socket_t fd, short what, void *argument)
{
	struct loop *loop = argument;

	worker_wake(loop->worker);
}

static void unwatch(struct watch *watch)
{
	if (watch->readable)
		event_free(watch->readable);
	if (watch->writable)
		event_free(watch->writable);
	watch->readable = watch->writable = NULL;
}

static int watch_socket(struct watch *watch, struct error *err)
{
	struct event_base *base = watch->loop->base;
	int fd = watch->client->wire.fd;

	watch->readable = event_new(base, fd, EV_READ | EV_PERSIST, on_event, watch);
	watch->writable = event_new(base, fd, EV_WRITE, on_event, watch);
	if (!watch->readable || !watch->writable || event_add(watch->readable, NULL))
		return error_sys(err, "libevent cannot watch a socket");
	return 0;
}

static int pump(struct watch *watch, struct error *err)
{
	struct client *client = watch->client;
	struct wire *wire = &client->wire;
	ssize_t sent;

	do {
		/* libevent must forget a socket before it is closed. */
		if (client_drained_to_reconnect(client))
			unwatch(watch);
		if (wire_refill(client, err) || (!watch->readable && watch_socket(watch, err)))
			return -1;
		if (!wire_unsent(client))
			return 0;
		sent = send(wire->fd, wire->out + wire->out_sent, wire_unsent(client),
			    MSG_NOSIGNAL | MSG_DONTWAIT);
		if (wire_sent(client, sent < 0 ? -errno : sent, err))
			return -1;
	} while (!wire_unsent(client) && client_may_issue(client));
	if (wire_unsent(client) && event_add(watch->writable, NULL))
		return error_sys(err, "libevent cannot watch a socket");
	return 0;
}

static void on_event(evutil_socket_t fd, short what, void *argument)
{
	struct watch *watch = argument;
	struct loop *loop = watch->loop;
	struct wire *wire = &watch->client->wire;
	ssize_t got = -EAGAIN;

	if (what & EV_READ) {
		got = recv(fd, wire->in + wire->in_length, wire->in_capacity - wire->in_length,
			   MSG_DONTWAIT);
		got = got < 0 ? -errno : got;
	}
	worker_wake(loop->worker);
	if (wire_received(watch->client, got, loop->err) || pump(watch, loop->err)) {
		loop->failed = true;
		event_base_loopbreak(loop->base);
	}
}

static void libevent_close(void *state)
{
	struct loop *loop = state;

	for (size_t i = 0; i < loop->worker->options->clients; i++)
		unwatch(&loop->watches[i]);
	if (loop->timer)
		event_free(loop->timer);
	if (loop->base)
		event_base_free(loop->base);
	free(loop);
}

static struct event_base *new_base(bool precise)
{
	struct event_config *config = event_config_new();
	struct event_base *base;

	if (!config)
		return NULL;
	/* Precise timers cost a system call on every turn, so only a schedule gets them. */
	event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK |
					      (precise ? EVENT_BASE_FLAG_PRECISE_TIMER : 0));
	base = event_base_new_with_config(config);
	event_config_free(config);
	return base;
}

static void *libevent_open(struct worker *worker, struct error *err)
{
	size_t clients = worker->options->clients;
	struct loop *loop = xcalloc(1, sizeof(*loop) + clients * sizeof(*loop->watches));

	loop->worker = worker;
	for (size_t i = 0; i < clients; i++)
		loop->watches[i] = (struct watch){ .loop = loop, .client = &worker->clients[i] };
	loop->base = new_base(worker->options->rate);
	if (loop->base)
		loop->timer = event_new(loop->base, -1, EV_PERSIST, on_timer, loop);
	if (loop->timer)
		return loop;
	error_sys(err, "cannot set up libevent");
	libevent_close(loop);
	return NULL;
}

static int pump_all(struct loop *loop, struct error *err)
{
	struct worker *worker = loop->worker;
	struct timeval time = { .tv_usec = TICK_NS / 1000 };

	for (size_t i = 0; i < worker->options->clients; i++)
		if (pump(&loop->watches[i], err))
			return -1;
	if (worker->options->rate)
		time.tv_usec = (suseconds_t)DIV_ROUND_UP(worker_time_to_next_request(worker), 1000);
	return event_add(loop->timer, &time) ? error_sys(err, "libevent cannot set a timer") : 0;
}

static int libevent_run(void *state, struct error *err)
{
	struct loop *loop = state;
	struct worker *worker = loop->worker;

	loop->err = err;
	if (pump_all(loop, err))
		return -1;
	while (worker_running(worker)) {
		if (event_base_loop(loop->base, EVLOOP_ONCE) < 0)
			return error_sys(err, "libevent's loop failed");
		if (loop->failed || worker_check(worker, err))
			return -1;
		if (worker->options->rate && pump_all(loop, err))
			return -1;
	}
	return 0;
}

const struct engine libevent_engine = {
	.name = "libevent",
	.uses_wire = true,
	.open = libevent_open,
	.run = libevent_run,
	.close = libevent_close,
};
