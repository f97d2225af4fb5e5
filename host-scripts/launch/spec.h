/* SPDX-License-Identifier: MIT */
/*
 * A run specification says what to run and where. Every command that runs something builds one, and
 * "the same again with one thing changed" is a copy of it. The lab's launcher gets one as a file.
 */
#ifndef LAUNCH_SPEC_H
#define LAUNCH_SPEC_H

#include "common/schema.h"
#include "result/checks.h"
#include "scenario/scenario.h"

struct facts;
struct folder;
struct run;
struct run_spec;

/* What is done on the prepared host: a scenario's phases, or the checks. */
struct task {
	const char *name; /* of its command */
	/* May be NULL. The text of a scenario of its own, untouched by --fit and --duration. */
	const char *(*scenario)(const struct run_spec *spec);
	bool judges_boot; /* a host that was booted for it has its whole kernel log judged */
	bool interactive; /* the lab needs a shell's tools, and talks to the user's terminal */

	/* May be NULL. Refuses what it cannot honour, and adds the names of its checks. */
	int (*prepare)(const struct run_spec *spec, const struct scenario *scenario,
		       struct strv *checks, struct error *err);
	/* May be NULL. Scales its own scenario to the host. */
	int (*fit)(struct scenario *scenario, const struct facts *facts, struct error *err);
	/* The caller stops any machines that it leaves. */
	int (*work)(struct run *run, struct error *err);
	/* May be NULL. It is called once the lab is gone, and may add to the result. */
	void (*follow_up)(const struct run_spec *spec, struct folder *folder);
};

/* That of kvmpress run. */
extern const struct task phases_task;

/* Each member stands for the flag of its name, and is NULL or false without that. */
struct run_spec {
	const struct task *task;
	const char *scenario;
	const char *text; /* of the scenario, if it is not to be read from its file */
	const char *arch, *kernel, *image, *export_to, *duration, *sweep, *label, *output;
	const char *tier, *seed;
	const char *replay, *steps; /* the file, and its text */
	struct strv overrides, only;
	struct strv command;   /* what follows "--" */
	const char *counters;  /* where the kernel was built, if gcov's are to be saved */
	struct strv lab_files; /* more arguments for pack-image */
	const char *term;      /* the type of the user's terminal, if a shell is to have one */
	bool native, fit, gdb, fail_if_skipped, fail_if_mendable;
	bool shrink;   /* the steps have crashed a lab, and a shorter list is wanted */
	bool own_boot; /* this machine was booted for the run, as the keys in [lab] say */
};

static inline bool spec_has_tier(const struct run_spec *spec, const char *tier)
{
	return spec->tier && !strcasecmp(spec->tier, tier);
}

enum refused_skips spec_refused_skips(const struct run_spec *spec);

/* It covers all but the task. */
extern const struct schema spec_schema;

/* The copy owns its strings. Change them with replace_string(). */
void spec_copy(struct run_spec *copy, const struct run_spec *spec);
void spec_free(struct run_spec *copy);

/* Adds the command and the flags that would give @spec, but for -o. */
void spec_to_arguments(const struct run_spec *spec, struct strv *argv);
/* Adds only those flags that say what to do, and not where. */
void spec_add_flags(const struct run_spec *spec, struct strv *argv);

/* Its scenario, with all that it overrides. Free @scenario after a failure too. */
int spec_read_scenario(const struct run_spec *spec, struct scenario *scenario, struct error *err);
/* False too if its scenario cannot be read. */
bool spec_scenario_is(const struct run_spec *spec, bool (*test)(const struct scenario *scenario));
/* Adds the names of the scenario's variants, if @spec has not chosen one. */
int spec_list_variants(const struct run_spec *spec, struct strv *names, struct error *err);

#endif
