/* SPDX-License-Identifier: MIT */
/* A scenario as the user wrote it: checked key by key, with nothing derived. */
#ifndef PLAN_SCENARIO_H
#define PLAN_SCENARIO_H

#include "common/json.h"
#include "support/idset.h"

#define SCENARIO_FORMAT 1
#define MAX_SCENARIO_SIZE (1 << 20)
#define MAX_PHASES 64
#define DEFAULT_KERNEL "apt:6.12"
#define MAX_GUESTS 4096
#define MAX_VCPUS 255
#define MAX_REQUIRED 16

struct scenario_phase {
	char *name;
	const char *load, *micro, *exec; /* all but one are empty */
	const char *where;
	uint64_t footprint, timeout; /* of a program */
};

static inline bool phase_is_on_host(const struct scenario_phase *phase)
{
	return streq(phase->where, "host");
}

#define for_each_written_phase(it, scenario)                         \
	for (const struct scenario_phase *(it) = (scenario)->phases; \
	     (it) < (scenario)->phases + (scenario)->phase_count; (it)++)

/* A number that was not given is 0, and the plan derives it. */
struct scenario {
	char *name;
	char *text;
	struct strv overrides;
	struct strv fit_changes;  /* as sentences */
	json_t *values, *origins; /* by key; they own the strings below */
	json_t *variants;	  /* NAME: KEY: { value, origin } */

	uint64_t format;
	const char *description, *judge, *fit, *published, *variant;
	uint64_t duration;
	struct {
		const char *lru_gen, *thp, *swap, *qemu;
		uint64_t swap_size;
	} host;
	struct {
		uint64_t count; /* 0 if every phase is on the host */
		uint64_t vcpus, memory, timeout;
		const char *kernel, *disk, *pin, *qemu_args;
		struct idset nodes; /* empty for auto */
	} guest;
	struct {
		const char *by, *knob;
		double overcommit;
		uint64_t limit;
	} pressure;
	const char *memcached_args;
	struct {
		const char *driver;
		uint64_t interval_ms, amount;
	} aging;
	struct {
		const char *require, *command;
		bool mmu_lock;
	} probe;
	struct {
		uint64_t cpus, nodes, memory, timeout;
		const char *append, *cpu, *accel;
	} lab;
	struct scenario_phase phases[MAX_PHASES];
	size_t phase_count;
};

/* @file names @text in messages. @overrides are KEY=VALUE. Free @scenario after a failure too. */
int scenario_parse(struct scenario *scenario, const char *file, const char *text,
		   const struct strv *overrides, struct error *err);
void scenario_free(struct scenario *scenario);

/* As one more override would, which it becomes. Messages name @origin as its source. */
int scenario_change(struct scenario *scenario, const char *key, const char *value,
		    const char *origin, struct error *err);
/* Whether @key was given on the command line. */
bool scenario_overrides(const struct scenario *scenario, const char *key);

static inline bool scenario_is_fitted(const struct scenario *scenario)
{
	return !streq(scenario->fit, "no");
}

/* Whether a kernel without MGLRU cannot honour it. */
static inline bool scenario_wants_lru_gen(const struct scenario *scenario)
{
	return streq(scenario->host.lru_gen, "y") || strtoul(scenario->host.lru_gen, NULL, 0);
}

static inline bool lab_uses_kvm(const struct scenario *scenario)
{
	return streq(scenario->lab.accel, "kvm");
}

static inline bool pressure_is_by_node(const struct scenario *scenario)
{
	return streq(scenario->pressure.by, "node");
}

static inline bool pressure_is_asked(const struct scenario *scenario)
{
	return !streq(scenario->pressure.by, "none");
}

/* What its phases on one side take. */
enum phase_need {
	HAS_LOAD = 1 << 0,
	HAS_MICRO = 1 << 1,
	HAS_FILES = 1 << 2
};

unsigned int scenario_needs(const struct scenario *scenario, bool on_host);

/* Puts @key, and where it was set, in front of @err. Returns -1. */
int scenario_blame(const struct scenario *scenario, const char *key, struct error *err);

#endif
