/* SPDX-License-Identifier: MIT */
/* What a run found. It is stored as result.json, which docs/results.md describes. */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "common/evidence.h"
#include "result/verdict.h"

#define RESULT_FORMAT 1
#define RESULT_FILE "result.json"
/* In messages, and among the consoles. */
#define LAB_NAME "the lab"
/* The unit of every figure from a counted clock starts with this. */
#define INSTRUCTIONS "instructions"

struct metric {
	const char *name; /* in a result, "PHASE.NAME" */
	const char *unit;
	const char *better; /* "higher" or "lower"; "neither" or NULL if it has no direction */
	bool timed;	    /* so that it means nothing in an emulator; this is not stored */
	bool emulated;	    /* it is timed, and comes from one */
	struct number value;
	bool repeats;  /* it is a count on which boots agree, as they do on instructions */
	bool cpu_time; /* it is timed, and holds no waiting; this is not stored */
};

typedef LIST_OF(struct metric) metric_list;
extern const struct schema metric_schema;

struct named_number {
	char *name;
	struct number number;
};

struct named_lines {
	char *name;
	struct strv lines;
};

/* The pages that each kind of reclaim took. Only one of @direct and @cgroup is known. */
struct reclaim {
	char *kind; /* the one that took the most; NULL if nothing is known */
	struct number kswapd, direct, cgroup;
};

/* The samples that were taken in a function itself, and those with it anywhere on their stack. */
struct profiled_function {
	char *name;
	uint64_t self, children;
};

/* Where the tasks that age and reclaim spent their time. Without samples, there is none. */
struct profile {
	struct number samples;
	LIST_OF(struct profiled_function) functions; /* those with the most children first */
};

struct phase_result {
	char *name, *where, *command;
	bool measured, complete;
	struct number warm_up_seconds;
	char *workload;	      /* if the workload names its own metrics; NULL for a load */
	struct strv reported; /* those names */
	LIST_OF(struct named_number) latency_ms; /* by percentile */
	struct reclaim reclaim;
	struct profile profile;
	evidence_list work, evidence; /* of its work, and of pressure */
	json_t *details;	      /* whatever else the workload says of itself */
};

struct check_result {
	char *name;
	struct verdict verdict; /* STATUS_PENDING until the check has ended */
	struct number seconds;
	evidence_list figures;
	struct strv notes;
	char *steps;	      /* the list that failed or was under way, as --replay takes it */
	bool steps_are_final; /* no shorter list is being sought */
};

struct result_scenario {
	char *name, *variant;
	text_map settings;
	struct strv overrides, fit_changes;
	struct strv command; /* the task and its flags, without the scenario, the label and -o */
};

/* A result that was read from a file may be without any string or description. */
struct result {
	uint64_t format;
	struct verdict verdict;
	bool finished, fitted;
	char *label, *started, *kvmpress, *sweep;
	struct number seconds; /* that the whole run took */
	struct strv warnings, differences;
	struct result_scenario scenario;

	/* Descriptions: facts as their sources give them, which are only stored and shown. */
	json_t *plan, *host, *guests, *host_phases, *lab;

	LIST_OF(struct phase_result) phases;
	LIST_OF(struct check_result) checks;
	struct number seed;		     /* of the exact checks' choices */
	LIST_OF(struct named_number) probes; /* the hits of each name in probe.require */
	struct number gcov_files; /* how many of those it saved; unknown unless it saved all */
	metric_list metrics;
	text_map unmeasured; /* the reason for each metric that is missing */
	LIST_OF(struct named_lines) console;
	struct strv splat;	 /* the first in the host's log */
	char *repeat;		 /* the shortest command that repeats a failure */
	struct number exit_code; /* of the shell */
};

extern const struct schema result_schema;

struct cell_result {
	char *name;	      /* "pressure.overcommit=2", or a variant's name */
	struct result result; /* its checks have all ended */
};

/* The results of a matrix's cells, or of a scenario's variants. */
struct matrix_result {
	char *label;  /* as the user gave it, or NULL */
	char *folder; /* that holds the cells' folders */
	bool of_variants;
	struct strv warnings;
	LIST_OF(struct cell_result) cells;
};

/* Starts the result of a run that begins now. */
void result_init(struct result *result);
void result_free(struct result *result);

/* Reads a stored one, or fails with STATUS_USAGE. Free @result after a failure too. */
int result_read(struct result *result, const json_t *json, struct error *err);

/* The text of result.json. Until the run has finished, it says so and never says pass. */
char *result_to_text(const struct result *result);

/* Takes over @host. Unless the result has a label, the release of that kernel becomes it. */
void result_set_host(struct result *result, json_t *host);
/*
 * Records @value as the metric PHASE.NAME. If @missing says why it is not known, records that.
 * Under a counted clock, a CPU time becomes a number of instructions, and no other time is known.
 */
void result_measure(struct result *result, const char *phase, const struct metric *metric,
		    struct number value, const char *missing);

/* The metric PHASE.NAME, or NULL. */
const struct metric *result_metric(const struct result *result, const char *phase,
				   const char *name);

/* Whether both are known to have had the same kernel under test, with the same modules. */
bool results_share_kernel(const struct result *a, const struct result *b);

bool result_is_emulated(const struct result *result);
/* Whether its clock advanced with the instructions executed. */
bool result_is_counted(const struct result *result);

#endif
