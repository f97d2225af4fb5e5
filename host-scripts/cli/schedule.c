// SPDX-License-Identifier: MIT
#include "cli/schedule.h"

#include <ctype.h>

#include "common/text.h"
#include "common/units.h"

#define USUAL_RUNS 5
#define LONGEST_NAME 48

static const struct strv *variants_of(const struct arguments *arguments)
{
	return arguments->varied.count ? &arguments->varied : &arguments->kernels;
}

static bool same_key(const char *a, const char *b)
{
	size_t length = strcspn(a, "= ");

	return length == strcspn(b, "= ") && !strncasecmp(a, b, length);
}

/* Of two values for a key the last would win, and the sides would be the same. */
static int check_clashes(const struct strv *first, const struct strv *second, struct error *err)
{
	for (size_t i = 0; i < first->count; i++)
		for (size_t j = 0; j < second->count; j++)
			if (same_key(first->items[i], second->items[j]))
				return error_usage(err, "%s and %s set the same key; keep one",
						   first->items[i], second->items[j]);
	return 0;
}

static int check_variants(const struct arguments *arguments, struct error *err)
{
	size_t count = variants_of(arguments)->count;

	if (arguments->varied.count && arguments->kernels.count > 1) {
		error_usage(err, "vary one thing: the kernel, or a key");
		return error_fix(err,
				 "to compare the kernels at several values of a key, use --sweep");
	}
	if (count < 2) {
		error_usage(err, "give --kernel or --vary once for each of at least two variants");
		return error_fix(
			err, "as in: --vary pressure.overcommit=1.5 --vary pressure.overcommit=4");
	}
	if (arguments->labels.count && arguments->labels.count != count)
		return error_usage(err,
				   "give --label once for each of the %zu variants, or not at all",
				   count);
	for (size_t i = 0; i < arguments->sweeps.count; i++)
		for (size_t j = 0; j < i; j++)
			if (streq(arguments->sweeps.items[i], arguments->sweeps.items[j]))
				return error_usage(err, "--sweep %s is given twice; keep one",
						   arguments->sweeps.items[i]);
	for (size_t i = 0; arguments->duration && i < arguments->varied.count; i++)
		if (same_key(arguments->varied.items[i], "scenario.duration"))
			return error_usage(err, "--duration would undo --vary %s; keep one",
					   arguments->varied.items[i]);
	return check_clashes(&arguments->varied, &arguments->sweeps, err);
}

int schedule_init(struct schedule *schedule, const struct arguments *arguments, struct error *err)
{
	const struct strv *names =
		arguments->labels.count ? &arguments->labels : variants_of(arguments);

	*schedule = (struct schedule){ arguments, {}, MAX(arguments->sweeps.count, 1), USUAL_RUNS };
	if (check_variants(arguments, err))
		return -1;
	if (arguments->runs && parse_count(arguments->runs, 1, 10000, &schedule->rounds, err))
		return error_wrap(err, "--runs");
	/* The same variant twice shows the noise. */
	for (size_t i = 0; i < names->count; i++) {
		if (strv_contains(&schedule->labels, names->items[i]))
			strv_addf(&schedule->labels, "%s (%zu)", names->items[i], i + 1);
		else
			strv_add(&schedule->labels, names->items[i]);
	}
	return 0;
}

void schedule_free(struct schedule *schedule)
{
	strv_free(&schedule->labels);
}

struct slot schedule_slot(const struct schedule *schedule, size_t number)
{
	size_t variants = schedule->labels.count, block = number / variants,
	       round = block / schedule->points;

	return (struct slot){ round, block % schedule->points, (number + round) % variants };
}

static void add_flag(struct strv *argv, const char *flag, const char *value)
{
	if (value)
		strv_add_all(argv, flag, value);
}

void schedule_command(const struct schedule *schedule, struct slot slot, struct strv *argv)
{
	const struct arguments *given = schedule->arguments;
	bool by_key = given->varied.count;

	strv_add_all(argv, "run", given->scenario);
	if (given->given & OPTION_NATIVE)
		strv_add(argv, "--native");
	if (given->given & OPTION_FIT)
		strv_add(argv, "--fit");
	add_flag(argv, "--arch", given->arch);
	add_flag(argv, "--kernel",
		 by_key ? strv_first(&given->kernels) : given->kernels.items[slot.variant]);
	add_flag(argv, "--image", given->image);
	add_flag(argv, "--duration", given->duration);
	for (size_t i = 0; i < given->overrides.count; i++)
		add_flag(argv, "--set", given->overrides.items[i]);
	add_flag(argv, "--set", by_key ? given->varied.items[slot.variant] : NULL);
	add_flag(argv, "--sweep", given->sweeps.count ? given->sweeps.items[slot.point] : NULL);
	add_flag(argv, "--label", schedule->labels.items[slot.variant]);
}

/* The number keeps it apart from the others, and the rest is for people. */
static void add_name(struct text *path, size_t index, const char *name)
{
	text_addf(path, "/%zu-", index + 1);
	for (name += strlen(name) - MIN(strlen(name), LONGEST_NAME); *name; name++)
		text_addf(path, "%c",
			  isalnum((unsigned char)*name) || strchr(".-=", *name) ? *name : '_');
}

char *schedule_folder(const struct schedule *schedule, struct slot slot, const char *root)
{
	const struct strv *sweeps = &schedule->arguments->sweeps;
	struct text path = {};

	text_addf(&path, "%s", root);
	if (sweeps->count)
		add_name(&path, slot.point, sweeps->items[slot.point]);
	add_name(&path, slot.variant, schedule->labels.items[slot.variant]);
	text_addf(&path, "/%zu", slot.round + 1);
	return text_steal(&path);
}
