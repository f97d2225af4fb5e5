// SPDX-License-Identifier: MIT
/* The table of the launcher's flags. Each command names those that it takes. */
#include "cli/arguments.h"

#include <stdio.h>

#include "arch/arch.h"
#include "scenario/overrides.h"

#define INTO(member) FLAG_INTO(struct arguments, member)
#define USUAL_RUNS 5

static const struct flag flags[] = {
	{ "lab", 0, NULL, "boot a throwaway emulated host; needs no root (the default)",
	  INTO(lab) },
	{ "native", 0, NULL, "use this machine's own kernel; needs root", INTO(spec.native) },
	{ "kvm", 0, NULL, "run the lab under this machine's KVM, at full speed", INTO(kvm) },
	{ "arch", 0, "ARCH", "the lab's architecture: " ARCH_NAMES, INTO(arches) },
	{ "kernel", 0, "KERNEL",
	  "the lab's kernel: an image, a build tree, a .deb, apt:VERSION or auto",
	  INTO(ab.kernels) },
	{ "kexec", 0, NULL, "with --native, reboot this machine into each --kernel in turn",
	  INTO(kexec) },
	{ "vary", 0, "KEY=VALUE", "a variant; give this or --kernel once for each",
	  INTO(ab.varied) },
	{ "runs", 0, "N", "how often to run each variant (5, or 2 for counts that repeat)",
	  INTO(ab.rounds), 1, 10000 },
	{ "sweep", 0, "KEY=VALUE", "set the key, and compare only runs that agree in it",
	  INTO(ab.sweeps) },
	{ "matrix", 0, "KEY=A,B",
	  "do a run for each value, or with mmu for each MMU mode; may be repeated", INTO(matrix),
	  .repeats = true },
	{ "image", 0, "FILE", "boot from a bundle that image --export wrote", INTO(spec.image) },
	{ "export", 0, "FILE", "pack the launcher and the images into a new bundle",
	  INTO(spec.export_to) },
	{ "fit", 0, NULL, "scale the scenario down to this machine or to the lab", INTO(spec.fit) },
	{ "duration", 0, "TIME",
	  "the length of each measured phase, or the least of each racy check",
	  INTO(spec.duration) },
	{ "only", 0, "CHECK", "run only this check; may be repeated", INTO(spec.only),
	  .repeats = true },
	{ "tier", 0, "TIER", "exact (bare guests only), full (stress's default) or soak",
	  INTO(spec.tier) },
	{ "seed", 0, "N", "repeat the random choices of an earlier run", INTO(spec.seed) },
	{ "replay", 0, "FILE", "run a list of steps that a check has saved, or that you wrote",
	  INTO(spec.replay) },
	{ "fail-if-skipped", 0, NULL, "exit 3 if a check is skipped, or DAMON is not free",
	  INTO(spec.fail_if_skipped) },
	{ "fail-if-mendable", 0, NULL,
	  "exit 3 if a check is skipped for a cause that can be mended",
	  INTO(spec.fail_if_mendable), .newer = true },
	{ "list", 0, NULL, "print what there is to run, and stop", INTO(list) },
	{ "rev", 0, "REV", "the revision of a git checkout, in place of its files",
	  INTO(build.revision) },
	{ "patch", 0, "FILE",
	  "apply a diff, mail, mbox, maildir or folder, or - for stdin; may be repeated",
	  INTO(build.patches), .repeats = true },
	{ "config", 0, "NAME", "merge debug, locks or a file into lab; may be repeated",
	  INTO(build.configs), .repeats = true },
	{ "each", 0, NULL, "check after every patch, and name the first that fails", INTO(each) },
	{ "no-cost", 0, NULL, "only check, and leave out both comparisons", INTO(no_cost) },
	{ "no-reclaim", 0, NULL, "leave out the comparison of refaults", INTO(no_reclaim),
	  .newer = true },
	{ "reuse-base", 0, NULL, "take the base's runs from an earlier command with this flag",
	  INTO(reuse_base), .newer = true },
	{ "min-coverage", 0, "PERCENT", "exit 3 if fewer of the changed lines ran",
	  INTO(min_coverage) },
	{ "coverage", 0, "PATTERN",
	  "count the lines that run in these files or functions; may be repeated", INTO(covered),
	  .repeats = true },
	{ "copy-in", 0, "PATH", "put a file or a folder into the lab's /in; may be repeated",
	  INTO(copied), .repeats = true },
	{ "gdb", 0, NULL, "stop the lab until a debugger attaches, and print how", INTO(spec.gdb) },
	{ "trace", 0, "EVENTS", "record these tracepoints, or the graph of these functions",
	  INTO(traced), .repeats = true },
	{ "set", 0, "KEY=VALUE", "override a key of the scenario; may be repeated",
	  INTO(spec.overrides), .repeats = true },
	{ "label", 0, "TEXT", "name the result, or each variant in turn", INTO(ab.labels) },
	{ "output", 'o', "DIR", "a new or empty folder for the result (kvmpress-results/TIMESTAMP)",
	  INTO(spec.output) },
	{ "dry-run", 0, NULL, "print the plan, and start nothing", INTO(dry_run) },
	{ "report", 0, NULL, "also describe this machine in " DOCTOR_REPORT, INTO(report) },
	{ "print-jobs", 0, NULL, "print the runs as commands, a line for each block of them",
	  INTO(print_jobs) },
	{ "base", 0, "LABEL", "the label that the others are compared with (the first)",
	  INTO(base) },
	{ "metric", 0, "PATTERN", "show and judge only the metrics that match; may be repeated",
	  INTO(metrics), .repeats = true },
	{ "all", 0, NULL, "print the long form, with the statistics of each metric", INTO(all) },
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

static int refuse_more(const struct strv *words, size_t most, const char *hint, struct error *err)
{
	if (words->count <= most)
		return 0;
	return error_usage(
		err, "\"%s\" is one argument too many%s", words->items[most],
		strchr(words->items[most], '=') ? "; each KEY=VALUE needs its own --set" : hint);
}

/* The shell makes several words of --patch *.patch, and all but the first arrive here. */
static int take_source(struct arguments *arguments, bool ranges, struct error *err)
{
	const struct strv *words = &arguments->line.words;
	struct build_order *build = &arguments->build;
	bool range = ranges && words->count > 1 && !build->patches.count;

	if (arguments->help || arguments->version)
		return 0;
	if (!words->count)
		return error_usage(err, "name a kernel's source: a checkout, a folder or apt:6.12");
	if (strstr(build->revision ?: "", "..") || (range && build->revision))
		return error_usage(err, "--rev names the one revision to which --patch applies");
	build->source = words->items[0];
	build->revision = range ? words->items[1] : build->revision;
	if (build->patches.count != 1)
		return refuse_more(words, 1 + range, "; each patch needs its own --patch", err);
	for (size_t i = 1; i < words->count; i++)
		strv_add(&build->patches, words->items[i]);
	return 0;
}

static int take_words(struct arguments *arguments, const struct command *command, struct error *err)
{
	bool commands = command->words == A_SCENARIO_AND_COMMAND;
	struct strv *words = &arguments->line.words;

	strv_extend(commands || command->words == NAMES_AND_ARGUMENTS ? &arguments->spec.command :
									words,
		    (const char *const *)arguments->line.rest);
	if (command->words == INPUTS || command->words == NAMES_AND_ARGUMENTS)
		return 0;
	if (command->words == A_SOURCE || command->words == A_SOURCE_AND_RANGE)
		return take_source(arguments, command->words == A_SOURCE_AND_RANGE, err);
	arguments->spec.scenario = strv_first(words);
	return refuse_more(words, command->words != NO_WORDS,
			   commands ? "; a command follows --" : "", err);
}

/* These flags are short for keys, and so reach the lab and the command that repeats a run. */
static void set_keys(struct arguments *arguments)
{
	auto_text struct text names = {};

	strv_for_each(name, &arguments->traced)
		text_addf(&names, "%s%s", names.length ? "," : "", name);
	if (names.length)
		strv_addf(&arguments->spec.overrides, "probe.trace=%s", names.data);
	if (arguments->kvm)
		strv_add(&arguments->spec.overrides, "lab.accel=kvm");
}

static void merge_repeated_keys(struct strv *overrides)
{
	auto_strv struct strv given = *overrides;

	*overrides = (struct strv){};
	strv_for_each(setting, &given) {
		auto_free char *shown = make_printable(xstrdup(setting));

		if (!overrides_add(overrides, setting))
			fprintf(stderr,
				"kvmpress: warning: %s replaces an earlier --set of that key\n",
				shown);
	}
}

static int parse(struct arguments *arguments, const struct command *command, char *const *args,
		 struct error *err)
{
	struct run_spec *spec = &arguments->spec;

	if (flags_parse(&(struct flag_parser){ flags, command->name, command->flags }, args,
			arguments, &arguments->line, err) ||
	    take_words(arguments, command, err))
		return -1;
	set_keys(arguments);
	merge_repeated_keys(&spec->overrides);
	spec->arch = strv_first(&arguments->arches);
	spec->kernel = strv_first(&arguments->ab.kernels);
	spec->sweep = strv_first(&arguments->ab.sweeps);
	spec->label = strv_first(&arguments->ab.labels);
	if (spec->native && (spec->gdb || arguments->kvm))
		return error_usage(err, "%s the lab, so it excludes --native",
				   spec->gdb ? "--gdb stops" : "--kvm runs");
	if (spec->native && arguments->ab.kernels.count > 1 && !arguments->kexec)
		return error_usage(
			err,
			"to compare kernels, --native must reboot this machine for each run; allow that with --kexec");
	/* A bundle may be for a native run on another machine. */
	if (spec->native && (arguments->lab || (spec->kernel && !arguments->kexec) ||
			     (spec->arch && !spec->export_to)))
		return error_usage(
			err,
			"--native uses the kernel that is running, so it excludes --lab, --kernel and --arch");
	return 0;
}

int arguments_parse(struct arguments *arguments, const struct command *command, char *const *args,
		    struct error *err)
{
	*arguments = (struct arguments){ command->name, .spec.task = &phases_task,
					 .ab.rounds = USUAL_RUNS };
	return parse(arguments, command, args, err) ?
		       error_fix(err, "see kvmpress %s --help", command->name) :
		       0;
}

void arguments_free(struct arguments *arguments)
{
	flags_free(flags, arguments);
	strv_free(&arguments->spec.command);
	strv_free(&arguments->spec.lab_files);
	command_line_free(&arguments->line);
}

static void print_word(const char *name, const char *help)
{
	printf("  %-23s  %s\n", name, help);
}

void arguments_print_help(const struct command *command)
{
	static const char *const words[][2] = {
		[NO_WORDS] = { "", "" },
		[A_SCENARIO] = { " [SCENARIO]", "" },
		[INPUTS] = { " INPUT...", "" },
		[A_SOURCE] = { " SOURCE", "" },
		[A_SOURCE_AND_RANGE] = { " SOURCE [RANGE]", "" },
		[A_SCENARIO_AND_COMMAND] = { " [SCENARIO]", " [-- COMMAND]" },
		[NAMES_AND_ARGUMENTS] = { " [NAME]...", " [-- ARGUMENT...]" },
	};
	const char *before = words[command->words][0];

	printf("usage: kvmpress %s%s%s%s\n%s.\n\n", command->name, before,
	       *command->flags ? " [FLAG]..." : "", words[command->words][1],
	       command->summary ?: "");
	if (strstr(before, "SCENARIO"))
		print_word("SCENARIO", "a built-in name or a path (smoke)");
	if (strstr(before, "INPUT"))
		print_word("INPUT",
			   "a folder to search, a result, memtier's JSON or CSV; or LABEL=INPUT");
	if (strstr(before, "SOURCE"))
		print_word("SOURCE",
			   "a git checkout, a kernel's folder, or apt:VERSION for Debian's");
	if (strstr(before, "RANGE"))
		print_word("RANGE", "the patches as commits, such as HEAD~3..HEAD; or use --patch");
	if (strstr(before, "NAME"))
		print_word("NAME", "a selftest (those about memory); it gets what follows --");
	flags_print_help(&(struct flag_parser){ flags, command->name, command->flags }, 23, false);
	printf("\nExample:\n  %s\n", command->example ?: "");
}
