// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "common/file.h"
#include "run/stress/check.h"
#include "support/bind.h"

int bench_lift_limit(const struct bench *bench, struct error *err)
{
	return file_write(bench->run->host.cgroups->dir, "memory.high", "max", err);
}

int bench_stop_guest(struct bench *bench, struct error *err)
{
	guests_stop(bench->run);
	return bench_lift_limit(bench, err);
}

int bench_new_guest(struct bench *bench, struct error *err)
{
	bench->spent = false;
	if (bench_stop_guest(bench, err))
		return -1;
	if (!guests_boot(bench->run, err) && !bench_load(bench, PHASE_FILL, NULL, NULL, err))
		return 0;
	if (err->status != STATUS_FAIL)
		return -1;
	/* The check has not begun, so this says nothing about aging or eviction. */
	err->status = STATUS_INVALID;
	return error_wrap(err, "the guest did not get ready, before any pressure");
}

int bench_any_guest(struct bench *bench, struct error *err)
{
	return bench_guest(bench) ? 0 : bench_new_guest(bench, err);
}

int bench_unspent_guest(struct bench *bench, struct error *err)
{
	return bench->spent ? bench_new_guest(bench, err) : bench_any_guest(bench, err);
}

int bench_load(struct bench *bench, size_t which, const char *name, struct errand *errand,
	       struct error *err)
{
	const struct phase *planned = &bench->run->plan->phases[which];
	auto_free char *seed = xasprintf("%" PRIu64, bench->seed);
	auto_strv struct strv argv = {};
	struct phase phase = *planned;

	strv_concat(&argv, &planned->argv);
	load_args_set(&argv, "verify-seed", seed);
	phase.argv = argv;
	/* Each check has evidence of its own. */
	phase.measured = false;
	phase.name = name ?: planned->name;
	return (name ? phase_run : phase_run_unrecorded)(bench->run, &phase, errand, err);
}

int bench_need_walk(const struct bench *bench, struct error *err)
{
	return lru_gen_driver.check(bench->run->host.cgroups->path, err);
}

int bench_age(struct bench *bench, uint64_t passes, struct error *err)
{
	return aging_do(bench->run, (struct aging_order){ &lru_gen_driver, .rounds = passes }, err);
}

int bench_wait(struct bench *bench, double seconds, struct error *err)
{
	for (uint64_t start = clock_ns(); seconds_since(start) < seconds;)
		if (watch_idly(bench->run, err))
			return -1;
	return 0;
}

uint64_t bench_read(const struct bench *bench, const char *name)
{
	auto_free struct sample *sample = xcalloc(1, sizeof(*sample));
	uint64_t value = 0;

	probes_read(&bench_guest(bench)->probes, sample);
	sample_find(sample, name, &value);
	return value;
}

void bench_note_cpus(struct bench *bench)
{
	struct idset cpus;

	if (bound_cpus(0, &cpus) && idset_count(&cpus) == 1)
		bench_note(bench, "the host has one CPU, so races were barely tested");
}

void bench_figure(struct bench *bench, enum status otherwise, struct figure figure)
{
	json_t *json = figure_to_json(figure);
	auto_free char *line = figure_describe(json);

	json_array_append_new(json_object_get(bench->check, "figures"), json);
	if (!figure_holds(figure))
		result_judge(bench->run->findings, otherwise, "%s", line);
}

void bench_note(struct bench *bench, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list args;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	json_array_append_new(json_object_get(bench->check, "notes"), json_text(text));
}
