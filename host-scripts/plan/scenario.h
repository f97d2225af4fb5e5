/* SPDX-License-Identifier: MIT */
/* A scenario as the user wrote it: checked key by key, with nothing derived. */
#ifndef PLAN_SCENARIO_H
#define PLAN_SCENARIO_H

#include "common/json.h"

#define SCENARIO_FORMAT 1
#define MAX_SCENARIO_SIZE (1 << 20)
#define MAX_PHASES 64
#define DEFAULT_KERNEL "apt:6.12"
#define ANY_NODE UINT64_MAX

struct scenario_phase {
	char *name;
	const char *load;
};

/* A number that was not given is 0, and the plan derives it. */
struct scenario {
	char *name;
	char *text;
	struct strv overrides;
	json_t *values, *origins; /* by key; they own the strings below */

	uint64_t format;
	const char *description;
	struct {
		const char *lru_gen, *thp, *swap;
		uint64_t swap_size;
	} host;
	struct {
		uint64_t count, vcpus, memory, node, timeout;
		const char *kernel, *qemu_args;
	} guest;
	struct {
		const char *by, *knob;
		double overcommit;
		uint64_t limit;
	} pressure;
	const char *memcached_args;
	struct {
		uint64_t cpus, memory, timeout;
		const char *append;
	} lab;
	struct scenario_phase phases[MAX_PHASES];
	size_t phase_count;
};

/* @file names @text in messages. @overrides are KEY=VALUE. Free @scenario after a failure too. */
int scenario_parse(struct scenario *scenario, const char *file, const char *text,
		   const struct strv *overrides, struct error *err);
void scenario_free(struct scenario *scenario);

/* Puts @key, and where it was set, in front of @err. Returns -1. */
int scenario_blame(const struct scenario *scenario, const char *key, struct error *err);

#endif
