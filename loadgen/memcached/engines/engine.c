// SPDX-License-Identifier: MIT
/* Chooses the I/O engine. */
#include "loadgen/memcached/engines/engine.h"

static const struct engine *const engines[] = {
	[ENGINE_DEFAULT] = &uring_engine,
	[ENGINE_IO_URING] = &uring_engine,
	[ENGINE_LIBEVENT] = &libevent_engine,
	[ENGINE_LIBMEMCACHED] = &libmemcached_engine,
};

const struct engine *engine_choose(enum engine_id id, struct strv *warnings, struct error *err)
{
	const struct engine *engine = engines[id];

	if (!engine->probe || !engine->probe(err))
		return engine;
	if (id == ENGINE_DEFAULT) {
		strv_addf(warnings, "%s; falling back to %s", err->text, libevent_engine.name);
		return &libevent_engine;
	}
	error_fix(err, "use --engine libevent");
	return NULL;
}
