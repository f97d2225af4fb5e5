/* SPDX-License-Identifier: MIT */
/* A scenario as the user wrote it: checked key by key, with nothing derived. */
#ifndef SCENARIO_SCENARIO_H
#define SCENARIO_SCENARIO_H

#include "common/list.h"
#include "common/strv.h"
#include "common/units.h"
#include "scenario/backing.h"
#include "support/idset.h"

#define SCENARIO_FORMAT 1
#define MAX_SCENARIO_SIZE (1 << 20)
#define MAX_PHASES 64
#define DEBIAN_KERNEL "apt:6.12"
#define AUTO_KERNEL "auto"
#define MAX_GUESTS 4096
#define MAX_VCPUS 255
#define MAX_EXTRA_KEYS 64
#define MAX_BARE_MEMORY (500 * GIB)

/* A key with the value that the user gave it. */
struct setting {
	char *key, *value;
	char *origin; /* "FILE:LINE", or a flag such as "--set" */
};

typedef LIST_OF(struct setting) setting_list;

struct variant {
	char *name;
	setting_list settings;
};

/* A key that a workload, a probe or a driver owns. Its owner reads it with scenario_value(). */
struct extra_key {
	const char *name; /* "phase.load" stands for the key "load" in every phase */
	int (*check)(const char *value, struct error *err); /* may be NULL */
	bool names_program; /* its first word is the user's program, which an image must hold */
	const char *names_file_after; /* may be NULL; with this first word, the second is a file */
	bool for_each_guest;	      /* KEY.N is the same key for guest N alone */
};

struct scenario;

/* What the layers above add to the keys in keys.c. */
struct scenario_rules {
	const struct extra_key *keys[MAX_EXTRA_KEYS + 1]; /* they end with NULL */
	/* Is called whenever the keys have been read or changed. */
	int (*finish)(struct scenario *scenario, struct error *err);
};

struct scenario_phase {
	char *name;
	const char *where;
	uint64_t footprint, timeout;	/* of a program */
	const char *lru_gen, *pressure; /* of a replay; NULL for the scenario's */
	double overcommit;		/* the same, with 0 */

	/* The rules fill these in, from the one key of a workload that the phase has. */
	const struct workload *workload;
	const struct setting *command;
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
	const struct scenario_rules *rules;
	char *file, *name, *text;
	struct strv overrides;
	struct strv fit_changes; /* as sentences */
	setting_list settings;	 /* they own the strings below */
	LIST_OF(struct variant) variants;

	uint64_t format;
	const char *description, *judge, *fit, *published, *variant;
	uint64_t duration;
	struct {
		const char *lru_gen, *thp, *set, *tuning, *swap, *qemu;
		uint64_t swap_size;
	} host;
	struct {
		uint64_t count; /* 0 if every phase is on the host */
		uint64_t vcpus, memory, timeout;
		const char *kind, *backing, *kernel, *disk, *pin, *qemu_args;
		struct idset nodes; /* empty for auto */
	} guest;
	struct {
		const char *by, *knob;
		double overcommit;
		uint64_t limit;
	} pressure;
	struct {
		uint64_t interval_ms, amount;
	} aging;
	struct {
		uint64_t cpus, threads, nodes, memory, timeout, scratch;
		const char *append, *cpu, *accel, *swap, *clock, *qemu, *qemu_args, *init, *disk;
	} lab;
	struct scenario_phase phases[MAX_PHASES];
	size_t phase_count;
};

/* Whether this is Debian, or KVMPRESS_MIRROR is set. */
bool has_debian_mirror(void);
/* For the guests and the lab: Debian's where that can be fetched, or the distribution's own. */
const char *default_kernel(void);

/* Fails if the command line sets a key that starts with one of @prefixes. */
int scenario_refuse_overrides(const struct scenario *scenario, const char *const *prefixes,
			      const char *why, struct error *err);
void scenario_free(struct scenario *scenario);

/* Adds a setting, or replaces the one for @key. */
void setting_put(setting_list *settings, const char *key, const char *value, const char *origin);
void setting_remove(setting_list *settings, const char *key);

/* The value of @key as the user wrote it, or "" if it is not set. */
const char *scenario_value(const struct scenario *scenario, const char *key);

static inline bool scenario_sets(const struct scenario *scenario, const char *key)
{
	return list_find(&scenario->settings, key);
}

/* Whether @key was given on the command line. */
bool scenario_overrides(const struct scenario *scenario, const char *key);

static inline bool scenario_is_fitted(const struct scenario *scenario)
{
	return !streq(scenario->fit, "no");
}

static inline bool lru_gen_is_on(const char *value)
{
	return streq(value, "y") || strtoul(value, NULL, 0);
}

/* Whether a kernel without MGLRU cannot honour it. */
static inline bool scenario_wants_lru_gen(const struct scenario *scenario)
{
	bool wants = lru_gen_is_on(scenario->host.lru_gen);

	for_each_written_phase(phase, scenario)
		wants |= phase->lru_gen && lru_gen_is_on(phase->lru_gen);
	return wants;
}

static inline bool scenario_is_bare(const struct scenario *scenario)
{
	return streq(scenario->guest.kind, "bare");
}

/* Those need QEMU and an image. */
static inline bool scenario_has_linux_guests(const struct scenario *scenario)
{
	return scenario->guest.count && !scenario_is_bare(scenario);
}

static inline enum backing scenario_backing(const struct scenario *scenario)
{
	return backing_by_name(scenario->guest.backing);
}

/* All of it is for the phases to touch. */
static inline uint64_t bare_guest_memory(const struct scenario *scenario)
{
	return ROUND_UP(scenario->guest.memory ?: 64 * MIB, 2 * MIB);
}

static inline bool lab_uses_kvm(const struct scenario *scenario)
{
	return streq(scenario->lab.accel, "kvm");
}

static inline bool lab_has_systemd(const struct scenario *scenario)
{
	return streq(scenario->lab.init, "systemd");
}

static inline bool lab_is_counted(const struct scenario *scenario)
{
	return streq(scenario->lab.clock, "counted");
}

static inline bool pressure_is_by_node(const struct scenario *scenario)
{
	return streq(scenario->pressure.by, "node");
}

/* "cgroup", "shared", "node" or "none". */
static inline const char *written_pressure(const struct scenario *scenario,
					   const struct scenario_phase *phase)
{
	return phase->pressure ?: scenario->pressure.by;
}

/* Whether the scenario or any of its phases has pressure of that kind. */
bool scenario_presses_by(const struct scenario *scenario, const char *by);

static inline bool lab_swaps_to_ram(const struct scenario *scenario)
{
	return streq(scenario->lab.swap, "ram");
}

static inline bool pressure_is_asked(const struct scenario *scenario)
{
	return !streq(scenario->pressure.by, "none");
}

/* Whether guest.qemu_args chooses the memory behind the guest's. */
bool scenario_gives_own_memory(const struct scenario *scenario);
/* Whether any phase runs on the host or, without @on_host, in the guests. */
bool scenario_has_phases(const struct scenario *scenario, bool on_host);

/* Puts @key, and where it was set, in front of @err. Returns -1. */
int scenario_blame(const struct scenario *scenario, const char *key, struct error *err);

#endif
