/* SPDX-License-Identifier: MIT */
/* Talking to the server through libmemcached. */
#ifndef LOAD_CONTROL_H
#define LOAD_CONTROL_H

#include <libmemcached/memcached.h>

#include "common/json.h"
#include "loadgen/memcached/socket.h"

/* Returns a handle that connects on first use, or NULL. */
memcached_st *control_open(const struct endpoint *endpoint, const struct load_options *options,
			   struct error *err);
/* Returns the server's "stats" as an object, or NULL. */
json_t *control_stats(const struct load_options *options, struct error *err);

#endif
