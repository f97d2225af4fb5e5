/* SPDX-License-Identifier: MIT */
/* The launcher's command lines. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "campaign/ab.h"
#include "common/flags.h"
#include "kernel/build.h"

/* The flags of the commands that boot something, and of those that report to CI. */
#define FLAGS_WHERE "lab native kvm arch set "
#define FLAGS_RUN FLAGS_WHERE "output dry-run fit duration image "
#define FLAGS_CI "junit markdown bisect "
/* Those of the commands that build a kernel, and of those that help to debug one. */
#define FLAGS_BUILD "rev patch config "
#define FLAGS_DEBUG "gdb trace "

/* Added to an exit code that is not ours, so that it is not taken for a verdict. */
#define EXIT_AS_IT_IS 0x100

#define DOCTOR_REPORT "kvmpress-report.json"

struct arguments {
	const char *command;  /* its name */
	struct run_spec spec; /* the flags that describe one run */
	struct ab_order ab;   /* the spec has the first of each of its kernels, sweeps and labels */
	struct build_order build;
	struct strv arches; /* the spec has the first */
	struct strv matrix, traced, copied, metrics, covered;
	bool each, no_cost, no_reclaim, reuse_base, all, report, kvm, kexec;
	struct command_line line; /* its words are the inputs, for a command that takes those */
	const char *base, *fail_if_worse, *min_coverage, *junit, *markdown, *html, *better;
	bool lab, list, dry_run, print_jobs, json, mail, csv, benchmark_json, bisect, help, version;
};

struct command {
	const char *name, *summary, *example; /* one without a summary is left out of --help */
	enum {
		NO_WORDS,
		A_SCENARIO,
		INPUTS,
		A_SOURCE,
		A_SOURCE_AND_RANGE,
		A_SCENARIO_AND_COMMAND,
		NAMES_AND_ARGUMENTS
	} words;	   /* the arguments that are not flags */
	const char *flags; /* as for flag_parser.only */
	/* Returns the exit code, or -1 with @err. */
	int (*run)(struct arguments *arguments, struct error *err);
};

/* @args follow the command's name. Free @arguments after a failure too. */
int arguments_parse(struct arguments *arguments, const struct command *command, char *const *args,
		    struct error *err);
void arguments_free(struct arguments *arguments);
void arguments_print_help(const struct command *command);

#endif
