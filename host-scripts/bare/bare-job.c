// SPDX-License-Identifier: MIT
/* Starts the workloads of a bare guest, and turns what they find into reports. */
#include "bare/bare-job.h"

#include "common/evidence.h"
#include "common/histogram-json.h"
#include "common/message.h"

static json_t *add_metric(json_t *totals, const char *name, struct number value, const char *unit,
			  const char *better)
{
	json_t *metric = json_pack("{s:o, s:s, s:s*}", "value", json_from_number(value), "unit",
				   unit, "better", better);

	json_object_set_new(json_child(totals, "metrics"), name, metric);
	return metric;
}

static void add_cpu_time(json_t *totals, const char *name, double ns, const char *unit)
{
	json_object_set_new(add_metric(totals, name, number_real(ns), unit, "lower"), "cpu_time",
			    json_true());
}

static void add_evidence(json_t *totals, const char *name, uint64_t pages, uint64_t least)
{
	json_array_append_new(json_list(totals, "evidence"),
			      schema_write(&evidence_schema, &(struct evidence){ name, pages, ">=",
										 least, "pages" }));
}

static bool add_error(json_t *totals, const struct error *error)
{
	if (error->status)
		json_object_set_new(totals, "error", message_from_error(error));
	return error->status;
}

static int prepare_touch(struct bare_guest *guest, char *const *args, struct error *err)
{
	return touch_options_parse(&guest->threads.options, args, err);
}

static int release_touch(struct bare_guest *guest, struct error *err)
{
	vcpu_threads_release(&guest->threads);
	return 0;
}

static bool touch_is_busy(const struct bare_guest *guest)
{
	return guest->threads.busy;
}

static void stop_touch(struct bare_guest *guest)
{
	guest->threads.stop = true;
}

static uint64_t touch_progress(const struct bare_guest *guest, double seconds, double *done)
{
	const struct vcpu_threads *threads = &guest->threads;
	uint64_t ops = vcpu_threads_count(threads);

	*done = threads->due ? (double)ops / (double)threads->due :
			       seconds / (double)threads->options.runtime;
	return ops;
}

static bool finish_touch(struct bare_guest *guest, json_t *totals)
{
	auto_free struct histogram *latency = xcalloc(1, sizeof(*latency));
	const struct vcpu_threads *threads = &guest->threads;
	uint64_t ops = vcpu_threads_count(threads), unwritten = 0, end = 0, cpu = 0;
	bool failed = false;
	double seconds;

	for (size_t i = 0; i < guest->vm.vcpu_count; i++) {
		const struct vcpu_thread *thread = &threads->each[i];

		unwritten += thread->unwritten;
		cpu += thread->watch.cpu;
		end = MAX(end, thread->ended_at);
		histogram_merge(latency, &thread->latency);
		failed |= add_error(totals, &thread->error);
	}
	seconds = ns_to_sec(end - threads->started_at);
	add_metric(totals, "ops_per_sec", number_real((double)ops / seconds), "ops/s", "higher");
	if (ops)
		add_cpu_time(totals, "cpu_per_op", (double)cpu / (double)ops, "ns/op");
	add_metric(totals, "ops", number_count(ops), "ops", NULL);
	add_metric(totals, "unwritten", number_count(unwritten), "ops", NULL);
	add_metric(totals, "seconds", number_real(seconds), "s", NULL);
	json_object_set_new(totals, "latency", histogram_to_json(latency));
	add_evidence(totals, "accesses", ops, threads->due ?: 1);
	return !failed;
}

static int prepare_cost(struct bare_guest *guest, char *const *args, struct error *err)
{
	return cost_options_parse(&guest->bench.options, args, err);
}

static int release_cost(struct bare_guest *guest, struct error *err)
{
	return bench_start(&guest->bench, err);
}

static bool cost_is_busy(const struct bare_guest *guest)
{
	return guest->bench.busy;
}

static void stop_cost(struct bare_guest *guest)
{
	guest->bench.stop = true;
}

static uint64_t cost_progress(const struct bare_guest *guest, double seconds, double *done)
{
	*done = -1;
	return guest->bench.steps;
}

static bool finish_cost(struct bare_guest *guest, json_t *totals)
{
	struct bench *bench = &guest->bench;
	bool failed = add_error(totals, &bench->error);

	list_for_each(figure, &bench->figures)
		add_cpu_time(totals, figure->name, bench_median(figure), "ns/page");
	list_for_each(missing, &bench->unmeasured)
		json_set_text(json_child(totals, "unmeasured"), missing->name, missing->text);
	add_evidence(totals, "resident", bench->resident, bench->options.pages);
	bench_finish(bench);
	return !failed;
}

static int prepare_replay(struct bare_guest *guest, char *const *args, struct error *err)
{
	return player_prepare(&guest->player, args, err);
}

static int release_replay(struct bare_guest *guest, struct error *err)
{
	return player_start(&guest->player, err);
}

static bool replay_is_busy(const struct bare_guest *guest)
{
	return guest->player.busy;
}

static void stop_replay(struct bare_guest *guest)
{
	guest->player.stop = true;
}

static uint64_t replay_progress(const struct bare_guest *guest, double seconds, double *done)
{
	*done = -1;
	return player_progress(&guest->player);
}

/* Its counts are on the board. */
static bool finish_replay(struct bare_guest *guest, json_t *totals)
{
	player_finish(&guest->player);
	return !add_error(totals, &guest->player.error);
}

const struct bare_job *bare_job_find(const char *name)
{
	static const struct bare_job jobs[] = {
		{ "touch", prepare_touch, release_touch, touch_is_busy, stop_touch, touch_progress,
		  finish_touch },
		{ "cost", prepare_cost, release_cost, cost_is_busy, stop_cost, cost_progress,
		  finish_cost },
		{ REPLAY_JOB, prepare_replay, release_replay, replay_is_busy, stop_replay,
		  replay_progress, finish_replay },
	};

	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++)
		if (streq(jobs[i].name, name))
			return &jobs[i];
	return NULL;
}
