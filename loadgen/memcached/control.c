// SPDX-License-Identifier: MIT
/* Opens a libmemcached connection, and reads the statistics of the server. */
#include "loadgen/memcached/control.h"

#include <netdb.h>

#include "common/units.h"

/* libmemcached cannot be told an address family, so with one it gets the address that we found. */
static memcached_return_t add_server(memcached_st *handle, const struct endpoint *endpoint,
				     const struct load_options *options)
{
	const struct address *address = &endpoint->addresses[0];
	char numeric[NI_MAXHOST];

	if (options->unix_socket)
		return memcached_server_add_unix_socket(handle, options->unix_socket);
	memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_TCP_NODELAY, 1);
	if (options->family &&
	    !getnameinfo((const struct sockaddr *)&address->storage, address->length, numeric,
			 sizeof(numeric), NULL, 0, NI_NUMERICHOST))
		return memcached_server_add(handle, numeric, options->port);
	return memcached_server_add(handle, options->server, options->port);
}

memcached_st *control_open(const struct endpoint *endpoint, const struct load_options *options,
			   struct error *err)
{
	uint64_t patience_ms = MIN(options->request_timeout * 1000, INT32_MAX);
	memcached_st *handle = memcached_create(NULL);

	if (handle) {
		memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_BINARY_PROTOCOL,
				       options->protocol == PROTOCOL_BINARY);
		memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_POLL_TIMEOUT, patience_ms);
		memcached_behavior_set(handle, MEMCACHED_BEHAVIOR_CONNECT_TIMEOUT, patience_ms);
		if (add_server(handle, endpoint, options) == MEMCACHED_SUCCESS)
			return handle;
		memcached_free(handle);
	}
	error_set(err, STATUS_ERROR, "cannot set up libmemcached");
	return NULL;
}

static memcached_return_t add_stat(const memcached_instance_st *server, const char *key,
				   size_t key_length, const char *value, size_t value_length,
				   void *stats)
{
	auto_free char *name = xasprintf("%.*s", (int)key_length, key);
	auto_free char *text = xasprintf("%.*s", (int)value_length, value);
	struct error ignored;
	uint64_t count;

	if (parse_count(text, 0, UINT64_MAX, &count, &ignored))
		json_set_text(stats, name, text);
	else
		json_set_count(stats, name, count);
	return MEMCACHED_SUCCESS;
}

json_t *control_stats(const struct load_options *options, struct error *err)
{
	struct endpoint endpoint;
	memcached_return_t result;
	memcached_st *handle;
	json_t *stats;

	if (endpoint_resolve(&endpoint, options, err))
		return NULL;
	handle = control_open(&endpoint, options, err);
	if (!handle)
		return NULL;
	stats = json_object();
	result = memcached_stat_execute(handle, NULL, add_stat, stats);
	memcached_free(handle);
	if (result == MEMCACHED_SUCCESS && json_object_size(stats))
		return stats;
	json_decref(stats);
	error_set(err, STATUS_FAIL, "the server does not answer \"stats\": %s",
		  memcached_strerror(NULL, result));
	return NULL;
}
