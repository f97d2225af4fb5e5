// SPDX-License-Identifier: MIT
/* Parses kvmpress-micro's command line, and fills in each workload's defaults. */
#include "loadgen/micro/options.h"

#include <stdio.h>

#include "common/flags.h"
#include "common/units.h"
#include "loadgen/micro/os/columns.h"

#define MAX_THREADS 8192
#define LEAST_EACH (4 * KIB)

#define AT(field) offsetof(struct micro_options, field)
#define INTO(field) FLAG_INTO(struct micro_options, field)

static const struct kind {
	const char *name, *help, *flags;
	uint64_t size, runtime;
} kinds[MICRO_KINDS] = {
	[MICRO_ANON] = { "anon-wx-rand-mt", "threads store at random in one new mapping",
			 "size unit threads runtime", GIB, 300 },
	[MICRO_TRUNCATE] = { "truncate", "threads unlink files that fill the page cache",
			     "size unit threads runtime folder", GIB, 300 },
	[MICRO_CHASE] = { "chase", "threads follow a random cycle of pointers",
			  "size threads runtime", 256 * MIB, 5 },
	[MICRO_OS] = { "os", "43 latencies and bandwidths of the kernel", "size folder only tries",
		       128 * MIB },
	[MICRO_EXEC] = { "exec", "times the PROGRAM that follows --", "runtime", 0, 3600 },
};

static int set_size(const struct flag *flag, const char *text, void *field, struct error *err)
{
	return parse_size(text, field, err);
}

static int set_seconds(const struct flag *flag, const char *text, void *field, struct error *err)
{
	return parse_seconds(text, field, err);
}

static int set_columns(const struct flag *flag, const char *text, void *field, struct error *err)
{
	return os_columns_parse(text, field, err);
}

static const struct flag flags[] = {
	{ "size", 0, "SIZE", "all the work (1G); chase's region (256M); os's buffers (128M)",
	  set_size, AT(size) },
	{ "unit", 0, "SIZE", "do that work in rounds of this size (all at once)", set_size,
	  AT(unit) },
	{ "threads", 0, "N", "how many (one for each CPU)", INTO(threads), 1, MAX_THREADS },
	{ "runtime", 0, "TIME", "a ceiling (5m; exec 1h); chase runs this long (5s)", set_seconds,
	  AT(runtime) },
	{ "folder", 0, "DIR", "where the files go ($TMPDIR, or /var/tmp)", INTO(folder) },
	{ "only", 0, "NAME,...", "these columns or tables of os (all)", set_columns, AT(columns) },
	{ "tries", 0, "N", "os gives the median of this many (11)", INTO(tries), 1, OS_MOST_TRIES },
	{ "json", 0, NULL, "print JSON, with metrics as in a result", INTO(json), .always = true },
	{ "help", 'h', NULL, "print this", INTO(help), .always = true },
	{ "version", 0, NULL, "print the version", INTO(version), .always = true },
	{}
};

/* Flags may come before the workload's name, so all are parsed, and checked against it later. */
static const struct flag_parser parser = { flags, .last_wins = true };

/* The published report writes the names with underscores. */
static int take_name(struct micro_options *options, const char *word, struct error *err)
{
	auto_free char *name = xstrdup(word);

	if (options->name)
		return error_usage(err, "\"%.60s\" is one argument too many", word);
	for (char *at = name; (at = strchr(at, '_'));)
		*at = '-';
	for (size_t kind = 0; kind < MICRO_KINDS; kind++) {
		if (strcasecmp(name, kinds[kind].name) != 0)
			continue;
		options->kind = kind;
		options->name = kinds[kind].name;
		return 0;
	}
	return error_usage(
		err, "unknown workload \"%.60s\" (try anon-wx-rand-mt, truncate, chase or os)",
		word);
}

static int complete(struct micro_options *options, const struct strv *given, struct error *err)
{
	const struct kind *kind = &kinds[options->kind];
	uint64_t least = options->kind == MICRO_OS ? MIB : LEAST_EACH * MAX(options->threads, 1);

	if (!options->name)
		return error_usage(err, "name a workload: anon-wx-rand-mt, truncate, chase or os");
	strv_for_each(flag, given)
		if (!micro_takes(options, flag))
			return error_usage(err, "%s takes no --%s", kind->name, flag);
	if ((options->kind == MICRO_EXEC) != (options->program && *options->program))
		return error_usage(err, "exec, and no other workload, takes -- and a program");
	options->size = options->size ?: kind->size;
	options->unit = MIN(options->unit ?: options->size, options->size);
	options->runtime = options->runtime ?: kind->runtime;
	options->columns = options->columns ?: OS_ALL_COLUMNS;
	if (options->size && options->unit < least)
		return error_usage(err, "%s is too small; the least is %s",
				   format_size(options->unit).s, format_size(least).s);
	return 0;
}

int micro_options_parse(struct micro_options *options, char *const *args, struct error *err)
{
	auto_command_line struct command_line line = {};

	*options = (struct micro_options){ .tries = 11 };
	if (flags_parse(&parser, args, options, &line, err))
		return -1;
	strv_for_each(word, &line.words)
		if (take_name(options, word, err))
			return -1;
	options->program = line.rest;
	return options->help || options->version ? 0 : complete(options, &line.given, err);
}

void micro_print_help(void)
{
	puts("usage: kvmpress-micro WORKLOAD [FLAG]...\n"
	     "Runs a small workload that a change to memory management should not slow.\n");
	for (size_t i = 0; i < MICRO_KINDS; i++)
		printf("  %-16s  %s\n", kinds[i].name, kinds[i].help);
	puts("");
	flags_print_help(&parser, 16, false);
	puts("\nExample:\n  kvmpress-micro os --only null_call,page_fault,memory");
}

bool micro_takes(const struct micro_options *options, const char *flag)
{
	return flags_takes(&(struct flag_parser){ flags, .only = kinds[options->kind].flags },
			   flag);
}

void micro_args_set(struct strv *args, const char *flag, const char *value)
{
	auto_free char *word = xasprintf("--%s", flag);

	flags_replace(&parser, args, flag, (const char *[]){ word, value, NULL });
}

uint64_t micro_memory(const struct micro_options *options)
{
	if (options->kind == MICRO_ANON)
		return options->unit / options->threads;
	/* A copy takes two buffers. */
	return options->kind == MICRO_OS ? 2 * options->size : options->unit;
}
