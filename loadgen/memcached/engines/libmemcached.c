// SPDX-License-Identifier: MIT
/*
 * The I/O engine that uses libmemcached.
 *
 * One blocking connection per thread, through a client library that shares no code with ours.
 */
#include <dirent.h>
#include <fcntl.h>

#include "loadgen/memcached/control.h"
#include "loadgen/memcached/engines/engine.h"

#define BINARY_FLAGS 4

struct blocking {
	memcached_st *handle;
	struct client *client;
	const struct protocol *protocol;
	bool answered;
	char request[];
};

static void *libmemcached_open(struct worker *worker, struct error *err)
{
	const struct load_options *options = worker->options;
	size_t buffer_size = MAX_REQUEST_OVERHEAD + MAX_KEY_LENGTH + load_value_sizes(options).max;
	memcached_st *handle = control_open(&worker->team->endpoint, options, err);
	struct blocking *blocking;

	if (!handle)
		return NULL;
	blocking = xcalloc(1, sizeof(*blocking) + buffer_size);
	blocking->handle = handle;
	blocking->client = worker->clients;
	blocking->protocol = protocol_get(options->protocol);
	return blocking;
}

static void libmemcached_close(void *state)
{
	struct blocking *blocking = state;

	/* The library's quit command would wait for a server that has stopped. */
	memcached_behavior_set(blocking->handle, MEMCACHED_BEHAVIOR_POLL_TIMEOUT,
			       TICK_NS / NS_PER_MS);
	memcached_free(blocking->handle);
	free(blocking);
}

/*
 * The library keeps waiting after a signal, and hides its descriptors. But with this engine it has
 * made every socket that we did not inherit, and those that we did inherit lack FD_CLOEXEC.
 */
static void libmemcached_unblock(void)
{
	DIR *fds = opendir("/proc/self/fd");

	if (!fds)
		return;
	for (struct dirent *entry; (entry = readdir(fds));) {
		int fd = (int)strtol(entry->d_name, NULL, 10);

		if (fcntl(fd, F_GETFD) == FD_CLOEXEC)
			shutdown(fd, SHUT_RDWR);
	}
	closedir(fds);
}

/* The library hides its traffic, so work out the reply's length. Its binary gets are GETK. */
static size_t reply_length(const struct blocking *blocking, enum op_kind kind, bool hit,
			   size_t size)
{
	size_t key = blocking->client->worker->key.length;

	if (blocking->protocol == &binary_protocol)
		return BINARY_HEADER + (kind == OP_SET ? 0 : key + (hit ? BINARY_FLAGS + size : 0));
	if (kind == OP_SET)
		return strlen("STORED\r\n");
	if (!hit)
		return strlen("END\r\n");
	return strlen("VALUE  0 \r\n\r\nEND\r\n") + key + size + snprintf(NULL, 0, "%zu", size);
}

/* The library does not tell a connection that was refused from one that was closed at once. */
static int check_reachable(const struct team *team, struct error *err)
{
	auto_close int fd = socket_open(&team->endpoint, team->options, err);

	return fd < 0 ? -1 : 0;
}

static int take_failure(struct blocking *blocking, memcached_return_t result, struct error *err)
{
	struct client *client = blocking->client;
	const struct load_options *options = client->worker->options;

	switch (result) {
	case MEMCACHED_E2BIG:
		client_refused(client, REFUSED_SIZE);
		return 0;
	case MEMCACHED_MEMORY_ALLOCATION_FAILURE:
	case MEMCACHED_SERVER_MEMORY_ALLOCATION_FAILURE:
		client_refused(client, REFUSED_MEMORY);
		return 0;
	case MEMCACHED_AUTH_FAILURE:
		client_refused(client, REFUSED_LOGIN);
		return 0;
	case MEMCACHED_NOTSTORED:
	case MEMCACHED_SERVER_ERROR:
		client_refused(client, REFUSED_OTHER);
		return 0;
	case MEMCACHED_TIMEOUT:
		return socket_timed_out(options, err);
	default:
		if (!blocking->answered && check_reachable(client->worker->team, err))
			return -1;
		socket_lost(0, err);
		return error_wrap(err, "libmemcached says %s", memcached_strerror(NULL, result));
	}
}

static int perform(struct blocking *blocking, struct error *err)
{
	struct client *client = blocking->client;
	struct worker *worker = client->worker;
	const struct key *key = &worker->key;
	uint64_t start = client_issue(client);
	auto_free char *got = NULL;
	memcached_return_t result;
	struct request request;
	char *value = NULL, *end;
	size_t size = 0;
	uint32_t flags;

	stream_next(&client->stream, worker->second, &request);
	/* Our own encoding is never sent. It is as long as the library's, and holds the value. */
	end = blocking->protocol->encode(blocking->request, &request,
					 key_format(&worker->key, request.id), &value);
	if (value)
		client_fill_value(client, value, request.size, key);
	start = start ?: clock_ns();
	if (value)
		result = memcached_set(blocking->handle, key->text, key->length, value,
				       request.size, request.expiry, 0);
	else
		got = memcached_get(blocking->handle, key->text, key->length, &size, &flags,
				    &result);
	worker_wake(worker);

	client->stats->kinds[request.kind].bytes_out += end - blocking->request;
	if (result != MEMCACHED_SUCCESS && (value || result != MEMCACHED_NOTFOUND))
		return take_failure(blocking, result, err);
	blocking->answered = true;
	client->stats->kinds[request.kind].bytes_in +=
		reply_length(blocking, request.kind, result == MEMCACHED_SUCCESS, size);
	if (!value)
		client_count_get(client, request.kind, request.id,
				 result == MEMCACHED_SUCCESS ? got ?: "" : NULL, size);
	client_complete(client, request.kind, start);
	return 0;
}

static int libmemcached_run(void *state, struct error *err)
{
	struct blocking *blocking = state;
	struct client *client = blocking->client;
	struct worker *worker = client->worker;

	for (client_update(client); worker_running(worker); client_update(client)) {
		if (client_take_reconnect(client))
			memcached_quit(blocking->handle);
		if (!client_may_issue(client)) {
			struct timespec time = { .tv_nsec = (long)worker_time_to_next_request(
							 worker) };

			nanosleep(&time, NULL);
			worker_wake(worker);
		} else if (perform(blocking, err)) {
			return -1;
		}
	}
	return 0;
}

const struct engine libmemcached_engine = {
	.name = "libmemcached",
	.unblock = libmemcached_unblock,
	.open = libmemcached_open,
	.run = libmemcached_run,
	.close = libmemcached_close,
};
