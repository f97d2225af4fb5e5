// SPDX-License-Identifier: MIT
#include "run/stress/stress.h"

#include <inttypes.h>

#include "common/units.h"
#include "result/checks.h"
#include "run/stress/check.h"

#define LOAD "load = -P memcache_binary -c 1 -t 1 -d 32000 --verify --key-minimum=1"

const char stress_scenario[] =
	"[host]\n"
	"lru_gen = y\n"
	"thp = never\n"
	"[guest]\n"
	"memory = 256M\n"
	"[pressure]\n"
	"limit = 16M\n"
	"[lab]\n"
	"cpus = 2\n"
	"[phase fill]\n" LOAD " --key-maximum=1024 --ratio 1:0 --key-pattern=P:P -n allkeys\n"
	"[phase read]\n" LOAD " --key-maximum=1024 --ratio 0:1 --key-pattern=S:S -n 1024\n"
	"[phase hot]\n" LOAD " --key-maximum=200 --ratio 0:1 --key-pattern=S:S --test-time=900\n";

static int kernel_log_clean(struct bench *bench, struct error *err)
{
	if ((!bench->churned && churn_for_the_log(bench, err)) || bench_stop_guest(bench, err))
		return -1;
	watch_kernel_log(bench->run);
	bench_figure(bench, STATUS_FAIL,
		     (struct figure){ "splats in the host's log", bench->run->splats, "<=", 0,
				      "events" });
	return 0;
}

static const struct check {
	const char *name;
	check_function *run;
} checks[] = {
	{ "aging-reaches-kvm", aging_reaches_kvm },
	{ "hot-pages-stay-young", hot_pages_stay_young },
	{ "idle-pages-grow-old", idle_pages_grow_old },
	{ "hot-set-survives-reclaim", hot_set_survives_reclaim },
	{ "bystander-survives-reclaim", bystander_survives_reclaim },
	{ "data-survives", data_survives },
	{ "teardown-under-aging", teardown_under_aging },
	{ LOG_CHECK, kernel_log_clean },
};

static const struct check *find_check(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
		if (streq(checks[i].name, name))
			return &checks[i];
	return NULL;
}

/* A guest that a check has broken off on, or has found wrong data in, is of no use to the next. */
static void carry_out(struct bench *bench, const struct check *check)
{
	struct run *run = bench->run;
	struct error err;
	bool broke = check->run(bench, &err);

	if (broke) {
		pressure_explain(run, &err);
		result_judge_error(run->findings, &err);
	}
	aging_stop(run);
	if (((broke && err.status != STATUS_SKIP) || (bench->spent && bench_has_failed(bench))) &&
	    bench_stop_guest(bench, &err))
		result_judge_error(run->findings, &err);
	watch_kernel_log(run);
	bench->churned |= bench->spent;
}

static int run_check(struct bench *bench, json_t *check, struct result *log, struct error *err)
{
	const char *name = json_get_text(check, "name");
	struct run *run = bench->run;
	struct record *record = run->record;
	struct result own = { json_object() };
	uint64_t start = clock_ns();

	progress_note(&record->progress, "check %s", name);
	bench->check = check;
	run->findings = streq(name, LOG_CHECK) ? log : &own;
	run->log_findings = log ?: &own;
	carry_out(bench, find_check(name));
	json_set_count(check, "seconds", (uint64_t)seconds_since(start));
	check_end(&record->result, check, run->findings);
	run->findings = run->log_findings = &record->result;
	result_free(&own);
	return record_save(record, false, err);
}

/* Splats wait in @log for their own check. Without that one, they fail the check under way. */
static int run_checks(struct run *run, const struct task *task, struct error *err)
{
	const struct stress_task *stress = (const struct stress_task *)task;
	struct result *result = &run->record->result, log = { json_object() };
	struct bench bench = { .run = run, .seconds = stress->seconds };
	json_t *last = json_array_get(checks_of(result), stress->names.count - 1);
	bool log_is_checked = strv_contains(&stress->names, LOG_CHECK);
	int failed = record_save(run->record, false, err);

	for (size_t i = 0;
	     !failed && i < stress->names.count && result->verdict != STATUS_INTERRUPTED; i++)
		failed = run_check(&bench, json_array_get(checks_of(result), i),
				   log_is_checked ? &log : NULL, err);
	if (!failed && result->verdict != STATUS_INTERRUPTED)
		observe_judge(run, true);
	/* Splats must not be lost with a check that was never reached. */
	if (log.verdict && !check_has_ended(last))
		check_end(result, last, &log);
	result_free(&log);
	return failed;
}

static int refuse_name(const char *name, struct error *err)
{
	auto_text struct text all = {};

	for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
		text_addf(&all, "%s%s", i ? ", " : "", checks[i].name);
	error_usage(err, "--only: there is no check \"%.60s\"", name);
	return error_fix(err, "there are %s", all.data);
}

static int choose_checks(struct stress_task *stress, const struct strv *only, struct error *err)
{
	auto_strv struct strv wanted = {};

	for (size_t i = 0; i < only->count; i++)
		strv_split_list(&wanted, only->items[i]);
	for (size_t i = 0; i < wanted.count; i++)
		if (!find_check(wanted.items[i]))
			return refuse_name(wanted.items[i], err);
	for (size_t i = 0; i < ARRAY_SIZE(checks); i++)
		if (!wanted.count || strv_contains(&wanted, checks[i].name))
			strv_add(&stress->names, checks[i].name);
	return 0;
}

int stress_task_init(struct stress_task *stress, const struct strv *only, const char *duration,
		     struct error *err)
{
	struct strv *command = &stress->task.command;

	*stress = (struct stress_task){ .task = { .work = run_checks, .judges_boot = true } };
	if (choose_checks(stress, only, err))
		return -1;
	if (duration && parse_seconds(duration, &stress->seconds, err))
		return error_wrap(err, "--duration");
	strv_add_all(command, "kvmpress", "stress");
	for (size_t i = 0; i < stress->names.count; i++)
		strv_addf(command, "--only=%s", stress->names.items[i]);
	if (duration)
		strv_addf(command, "--duration=%" PRIu64, stress->seconds);
	return 0;
}

void stress_task_free(struct stress_task *stress)
{
	strv_free(&stress->task.command);
	strv_free(&stress->names);
}

int stress_check_overrides(const struct scenario *scenario, struct error *err)
{
	static const char *const own[] = { "scenario.", "pressure.",   "aging.",
					   "phase.",	"guest.count", "host.thp" };
	const char *key;
	json_t *value;

	json_object_foreach(scenario->values, key, value) {
		for (size_t i = 0; i < ARRAY_SIZE(own); i++) {
			if (!skip_prefix(key, own[i]) || !scenario_overrides(scenario, key))
				continue;
			error_usage(
				err,
				"the checks set this themselves, and their bounds depend on it");
			error_fix(err, "leave it out, or give it to kvmpress run");
			return scenario_blame(scenario, key, err);
		}
	}
	return 0;
}
