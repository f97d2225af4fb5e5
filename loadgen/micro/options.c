// SPDX-License-Identifier: MIT
#include "loadgen/micro/options.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/units.h"
#include "loadgen/micro/os/columns.h"

#define MAX_THREADS 8192
#define LEAST_EACH (4 * KIB)

#define ONLY(kind) (1U << (kind))
#define IN_ROUNDS (ONLY(MICRO_ANON) | ONLY(MICRO_TRUNCATE))
#define THREADED (IN_ROUNDS | ONLY(MICRO_CHASE))

static const struct kind {
	const char *name, *help;
	uint64_t size, runtime;
} kinds[MICRO_KINDS] = {
	[MICRO_ANON] = { "anon-wx-rand-mt", "threads store at random in one new mapping", GIB,
			 300 },
	[MICRO_TRUNCATE] = { "truncate", "threads unlink files that fill the page cache", GIB,
			     300 },
	[MICRO_CHASE] = { "chase", "threads follow a random cycle of pointers", 256 * MIB, 5 },
	[MICRO_OS] = { "os", "43 latencies and bandwidths of the kernel", 128 * MIB },
	[MICRO_EXEC] = { "exec", "times the PROGRAM that follows --", 0, 3600 },
};

enum {
	SIZE,
	UNIT,
	THREADS,
	RUNTIME,
	FOLDER,
	COLUMNS,
	TRIES,
	JSON,
	HELP,
	VERSION,
	FLAGS
};

static const struct flag {
	const char *name, *argument;
	unsigned int kinds;
	const char *help;
} flags[FLAGS] = {
	[SIZE] = { "size", "SIZE", ~ONLY(MICRO_EXEC),
		   "all the work (1G); chase's region (256M); os's buffers (128M)" },
	[UNIT] = { "unit", "SIZE", IN_ROUNDS, "do that work in rounds of this size (all at once)" },
	[THREADS] = { "threads", "N", THREADED, "how many (one for each CPU)" },
	[RUNTIME] = { "runtime", "TIME", ~ONLY(MICRO_OS),
		      "a ceiling (5m; exec 1h); chase runs this long (5s)" },
	[FOLDER] = { "folder", "DIR", ONLY(MICRO_TRUNCATE) | ONLY(MICRO_OS),
		     "where the files go ($TMPDIR, or /var/tmp)" },
	[COLUMNS] = { "only", "NAME,...", ONLY(MICRO_OS), "these columns or tables of os (all)" },
	[TRIES] = { "tries", "N", ONLY(MICRO_OS), "os gives the median of this many (11)" },
	[JSON] = { "json", NULL, ~0U, "print JSON, with metrics as in a result" },
	[HELP] = { "help", NULL, ~0U, "print this" },
	[VERSION] = { "version", NULL, ~0U, "print the version" },
};

/* @word is "--NAME" or "--NAME=VALUE". */
static bool names_flag(const char *word, const char *name)
{
	const char *rest = skip_prefix(skip_prefix(word, "--") ?: "", name);

	return rest && (!*rest || *rest == '=');
}

static int set_flag(struct micro_options *options, size_t flag, const char *value,
		    struct error *err)
{
	switch (flag) {
	case SIZE:
		return parse_size(value, &options->size, err);
	case UNIT:
		return parse_size(value, &options->unit, err);
	case THREADS:
		return parse_count(value, 1, MAX_THREADS, &options->threads, err);
	case RUNTIME:
		return parse_seconds(value, &options->runtime, err);
	case COLUMNS:
		return os_columns_parse(value, &options->columns, err);
	case TRIES:
		return parse_count(value, 1, OS_MOST_TRIES, &options->tries, err);
	case FOLDER:
		options->folder = value;
		return 0;
	default:
		options->json |= flag == JSON;
		options->help |= flag == HELP;
		options->version |= flag == VERSION;
		return 0;
	}
}

/* Returns how many words it took, or -1. */
static int take_flag(struct micro_options *options, char *const *args, unsigned int *given,
		     struct error *err)
{
	const char *word = streq(*args, "-h") ? "--help" : *args, *equals = strchr(word, '=');
	const char *value = equals ? equals + 1 : args[1];
	size_t flag = 0;

	while (flag < FLAGS && !names_flag(word, flags[flag].name))
		flag++;
	if (flag == FLAGS || (equals && !flags[flag].argument))
		return error_usage(err, "unknown flag %.60s", word);
	if (flags[flag].argument && (!value || !*value))
		return error_usage(err, "--%s needs a value: %s", flags[flag].name,
				   flags[flag].argument);
	if (set_flag(options, flag, value, err))
		return error_wrap(err, "--%s", flags[flag].name);
	*given |= 1U << flag;
	return flags[flag].argument && !equals ? 2 : 1;
}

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
		return 1;
	}
	return error_usage(
		err, "unknown workload \"%.60s\" (try anon-wx-rand-mt, truncate, chase or os)",
		word);
}

static int complete(struct micro_options *options, unsigned int given, struct error *err)
{
	const struct kind *kind = &kinds[options->kind];
	uint64_t least = options->kind == MICRO_OS ? MIB : LEAST_EACH * MAX(options->threads, 1);

	if (!options->name)
		return error_usage(err, "name a workload: anon-wx-rand-mt, truncate, chase or os");
	for (size_t flag = 0; flag < FLAGS; flag++)
		if ((given >> flag & 1) && !micro_takes(options, flags[flag].name))
			return error_usage(err, "%s takes no --%s", kind->name, flags[flag].name);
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
	unsigned int given = 0;

	*options = (struct micro_options){ .tries = 11 };
	while (*args && !streq(*args, "--")) {
		int taken = **args == '-' ? take_flag(options, args, &given, err) :
					    take_name(options, *args, err);

		if (taken < 0)
			return -1;
		args += taken;
	}
	options->program = *args ? args + 1 : NULL;
	return options->help || options->version ? 0 : complete(options, given, err);
}

void micro_print_help(void)
{
	puts("usage: kvmpress-micro WORKLOAD [FLAG]...\n"
	     "Runs a small workload that a change to memory management should not slow.\n");
	for (size_t i = 0; i < MICRO_KINDS; i++)
		printf("  %-16s  %s\n", kinds[i].name, kinds[i].help);
	puts("");
	for (size_t i = 0; i < FLAGS; i++) {
		auto_free char *name = xasprintf("--%s %s", flags[i].name, flags[i].argument ?: "");

		printf("  %-16s  %s\n", name, flags[i].help);
	}
	puts("\nExample:\n  kvmpress-micro os --only null_call,page_fault,memory");
}

bool micro_takes(const struct micro_options *options, const char *flag)
{
	for (size_t i = 0; i < FLAGS; i++)
		if (streq(flags[i].name, flag))
			return flags[i].kinds & ONLY(options->kind);
	return false;
}

void micro_args_set(struct strv *args, const char *flag, const char *value)
{
	struct strv kept = {};

	for (size_t i = 0; i < args->count; i++) {
		if (names_flag(args->items[i], flag))
			i += !strchr(args->items[i], '=');
		else
			strv_add(&kept, args->items[i]);
	}
	strv_addf(&kept, "--%s", flag);
	strv_add(&kept, value);
	strv_free(args);
	*args = kept;
}

uint64_t micro_memory(const struct micro_options *options)
{
	if (options->kind == MICRO_ANON)
		return options->unit / options->threads;
	/* A copy takes two buffers. */
	return options->kind == MICRO_OS ? 2 * options->size : options->unit;
}
