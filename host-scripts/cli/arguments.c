// SPDX-License-Identifier: MIT
/* The table of the launcher's flags. Each command names those that it takes. */
#include "cli/arguments.h"

#include <stdio.h>

#include "arch/arch.h"
#include "run/phase.h"

#define INTO(member) FLAG_INTO(struct arguments, member)
#define USUAL_RUNS 5

static const struct flag flags[] = {
	{ "lab", 0, NULL, "boot a throwaway emulated host; needs no root (the default)",
	  INTO(lab) },
	{ "native", 0, NULL, "use this machine's own kernel; needs root", INTO(spec.native) },
	{ "arch", 0, "ARCH", "the lab's architecture: " ARCH_NAMES, INTO(spec.arch) },
	{ "kernel", 0, "KERNEL", "the lab's kernel: an image, a build tree, a .deb or apt:SERIES",
	  INTO(ab.kernels) },
	{ "vary", 0, "KEY=VALUE", "a variant; give this or --kernel once for each",
	  INTO(ab.varied) },
	{ "runs", 0, "N", "how often to run each variant (5)", INTO(ab.rounds), 1, 10000 },
	{ "sweep", 0, "KEY=VALUE", "set the key, and compare only runs that agree in it",
	  INTO(ab.sweeps) },
	{ "matrix", 0, "KEY=A,B",
	  "do a run for each value, or with mmu for each MMU mode; may be repeated", INTO(matrix),
	  .repeats = true, .newer = true },
	{ "image", 0, "FILE", "boot from a bundle that image --export wrote", INTO(spec.image) },
	{ "export", 0, "FILE", "pack the launcher and the images into a new bundle",
	  INTO(spec.export_to) },
	{ "fit", 0, NULL, "scale the scenario down to this machine or to the lab", INTO(spec.fit) },
	{ "duration", 0, "TIME",
	  "the length of each measured phase, or the least of each racy check",
	  INTO(spec.duration) },
	{ "only", 0, "CHECK", "run only this check; may be repeated", INTO(spec.only),
	  .repeats = true },
	{ "tier", 0, "TIER", "exact (bare guests only), full (the default) or soak",
	  INTO(spec.tier), .newer = true },
	{ "seed", 0, "N", "repeat the random choices of an earlier run", INTO(spec.seed),
	  .newer = true },
	{ "list", 0, NULL, "print every check, its tier and what it catches", INTO(list),
	  .newer = true },
	{ "set", 0, "KEY=VALUE", "override a key of the scenario; may be repeated",
	  INTO(spec.overrides), .repeats = true },
	{ "label", 0, "TEXT", "name the result, or each variant in turn", INTO(ab.labels) },
	{ "output", 'o', "DIR", "a new or empty folder for the result (kvmpress-results/TIMESTAMP)",
	  INTO(spec.output) },
	{ "dry-run", 0, NULL, "print the plan, and start nothing", INTO(dry_run) },
	{ "print-jobs", 0, NULL, "print the runs as commands, a line for each block of them",
	  INTO(print_jobs) },
	{ "base", 0, "LABEL", "the label that the others are compared with (the first)",
	  INTO(base) },
	{ "json", 0, NULL, "print the comparison as JSON", INTO(json) },
	{ "fail-if-worse", 0, "PERCENT",
	  "exit 1 on such a regression, and 3 if one could not be seen", INTO(fail_if_worse) },
	{ "mail", 0, NULL, "print plain text for a mail (the default)", INTO(mail) },
	{ "html", 0, "FILE", "write one page with plots", INTO(html) },
	{ "csv", 0, NULL, "print the samples as CSV", INTO(csv) },
	{ "benchmark-json", 0, NULL, "print the judged metrics for github-action-benchmark",
	  INTO(benchmark_json) },
	{ "better", 0, "higher|lower", "print only those of them for which this is better",
	  INTO(better) },
	{ "junit", 0, "FILE", "write the outcome as JUnit's XML", INTO(junit) },
	{ "markdown", 0, "FILE", "write a summary in Markdown", INTO(markdown) },
	{ "bisect", 0, NULL, "exit as git bisect run expects", INTO(bisect) },
	{ "help", 'h', NULL, "print this", INTO(help), .always = true },
	{ "version", 0, NULL, "print the version", INTO(version), .always = true },
	{},
};

static int take_words(struct arguments *arguments, const struct command *command, struct error *err)
{
	struct strv *words = &arguments->line.words;
	size_t most = command->words == A_SCENARIO;

	strv_extend(words, (const char *const *)arguments->line.rest);
	if (command->words == INPUTS)
		return 0;
	arguments->spec.scenario = strv_first(words);
	if (words->count <= most)
		return 0;
	return error_usage(
		err, "\"%s\" is one argument too many%s", words->items[most],
		strchr(words->items[most], '=') ? "; each KEY=VALUE needs its own --set" : "");
}

static int parse(struct arguments *arguments, const struct command *command, char *const *args,
		 struct error *err)
{
	auto_free char *taken = xasprintf("%s %s", command->flags, command->hidden ?: "");
	struct run_spec *spec = &arguments->spec;

	if (flags_parse(&(struct flag_parser){ flags, command->name, taken }, args, arguments,
			&arguments->line, err) ||
	    take_words(arguments, command, err))
		return -1;
	spec->kernel = strv_first(&arguments->ab.kernels);
	spec->sweep = strv_first(&arguments->ab.sweeps);
	spec->label = strv_first(&arguments->ab.labels);
	/* A bundle may be for a native run on another machine. */
	if (spec->native && (arguments->lab || spec->kernel || (spec->arch && !spec->export_to)))
		return error_usage(
			err,
			"--native uses the kernel that is running, so it excludes --lab, --kernel and --arch");
	return 0;
}

int arguments_parse(struct arguments *arguments, const struct command *command, char *const *args,
		    struct error *err)
{
	*arguments = (struct arguments){ .spec.task = &phases_task, .ab.rounds = USUAL_RUNS };
	return parse(arguments, command, args, err) ?
		       error_fix(err, "see kvmpress %s --help", command->name) :
		       0;
}

void arguments_free(struct arguments *arguments)
{
	flags_free(flags, arguments);
	command_line_free(&arguments->line);
}

void arguments_print_help(const struct command *command)
{
	static const char *const words[] = { "", " [SCENARIO]", " INPUT..." };

	printf("usage: kvmpress %s%s%s\n%s.\n\n", command->name, words[command->words],
	       *command->flags ? " [FLAG]..." : "", command->summary ?: "");
	if (command->words == A_SCENARIO)
		printf("  %-23s  %s\n", "SCENARIO", "a built-in name or a path (smoke)");
	if (command->words == INPUTS)
		printf("  %-23s  %s\n", "INPUT",
		       "a folder to search, a result, memtier's JSON or CSV; or LABEL=INPUT");
	flags_print_help(&(struct flag_parser){ flags, command->name, command->flags }, 23, false);
	printf("\nExample:\n  %s\n", command->example ?: "");
}
