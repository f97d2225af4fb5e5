// SPDX-License-Identifier: MIT
/* The table of checks, the scenario that they share, and the loop that runs them. */
#include "check/stress.h"

#include "check/check.h"
#include "host/undo.h"
#include "result/checks.h"
#include "run/pressure.h"

extern const struct check aging_reaches_kvm, hot_pages_stay_young, idle_pages_grow_old,
	hot_set_survives_reclaim, bystander_survives_reclaim, data_survives, teardown_under_aging,
	kernel_log_clean;

/* In the order in which they run. Add a row for a new one, above the last. */
static const struct check *const checks[] = {
	&aging_reaches_kvm,	   &hot_pages_stay_young,	&idle_pages_grow_old,
	&hot_set_survives_reclaim, &bystander_survives_reclaim, &data_survives,
	&teardown_under_aging,	   &kernel_log_clean,		NULL,
};

#define LOAD "load = -P memcache_binary -c 1 -t 1 -d 32000 --verify --key-minimum=1"

static const char scenario_text[] =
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

static const struct check *find_check(const char *name)
{
	for_each_entry(check, checks)
		if (streq(check->name, name))
			return check;
	return NULL;
}

static void carry_out(struct checker *checker, const struct check *check)
{
	struct run *run = checker->run;
	size_t changes = run->host.journal.changes.count;
	struct error err;
	bool broke = check->run(checker, &err), spoilt;

	if (broke) {
		pressure_explain(run, &err);
		verdict_add_error(run->findings, &err);
	}
	aging_stop(run);
	/* A guest that a check has broken off on, or has found wrong data in, is of no more use. */
	spoilt = (broke && err.status != STATUS_SKIP) ||
		 (checker->guest_is_used && check_has_failed(checker));
	if ((spoilt ? check_stop_guest(checker, &err) : check_lift_limit(checker, &err)))
		verdict_add_error(run->findings, &err);
	if (undo_changes(&run->host.journal, changes, NULL, &err))
		verdict_add_error(run->findings, &err);
	kernel_log_read(&run->log, run->record);
	checker->any_pressure |= checker->guest_is_used;
}

/* Splats wait in @log for their own check. If that is NULL, they fail the check under way. */
static int run_check(struct checker *checker, struct check_result *check, struct verdict *log,
		     struct error *err)
{
	struct run *run = checker->run;
	struct result *result = &run->record->result;
	auto_verdict struct verdict own = {};
	uint64_t start = clock_ns();

	progress_note(&run->record->progress, "check %s", check->name);
	checker->result = check;
	run->log.findings = log ?: &own;
	run->findings = streq(check->name, LOG_CHECK) ? run->log.findings : &own;
	carry_out(checker, find_check(check->name));
	check->seconds = number_count((uint64_t)seconds_since(start));
	check_end(result, check, run->findings);
	run->findings = run->log.findings = &result->verdict;
	return record_save(run->record, err);
}

static int parse_duration(const struct run_spec *spec, uint64_t *seconds, struct error *err)
{
	return spec->duration && parse_seconds(spec->duration, seconds, err) ?
		       error_wrap(err, "--duration") :
		       0;
}

static int run_checks(struct run *run, struct error *err)
{
	struct result *result = &run->record->result;
	struct check_result *log_check = list_find(&result->checks, LOG_CHECK);
	auto_verdict struct verdict log = {};
	struct checker checker = { run };
	int failed =
		parse_duration(run->spec, &checker.seconds, err) ?: record_save(run->record, err);

	list_for_each(check, &result->checks)
		if (!failed && result->verdict.status != STATUS_INTERRUPTED)
			failed = run_check(&checker, check, log_check ? &log : NULL, err);
	if (!failed && result->verdict.status != STATUS_INTERRUPTED)
		probes_call(&run->probes, judge, true);
	/* Splats must not be lost with a check that was never reached. */
	if (log_check && log.status && !check_has_ended(log_check))
		check_end(result, log_check, &log);
	return failed;
}

static int refuse_own_keys(const struct scenario *scenario, struct error *err)
{
	list_for_each(setting, &scenario->settings) {
		for_each_entry(own, STRINGS("scenario.", "pressure.", "aging.", "phase.",
					    "guest.count", "host.thp")) {
			if (!skip_prefix(setting->key, own) ||
			    !scenario_overrides(scenario, setting->key))
				continue;
			error_usage(
				err,
				"the checks set this themselves, and their bounds depend on it");
			error_fix(err, "leave it out, or give it to kvmpress run");
			return scenario_blame(scenario, setting->key, err);
		}
	}
	return 0;
}

static int prepare(const struct run_spec *spec, const struct scenario *scenario, struct strv *names,
		   struct error *err)
{
	auto_strv struct strv wanted = {};
	auto_text struct text all = {};
	uint64_t seconds;

	strv_for_each(list, &spec->only)
		strv_split_list(&wanted, list);
	for_each_entry(check, checks) {
		text_addf(&all, "%s%s", all.length ? ", " : "", check->name);
		if (!wanted.count || strv_contains(&wanted, check->name))
			strv_add(names, check->name);
	}
	strv_for_each(name, &wanted) {
		if (!find_check(name)) {
			error_usage(err, "--only: there is no check \"%.60s\"", name);
			return error_fix(err, "there are %s", all.data);
		}
	}
	return refuse_own_keys(scenario, err) ?: parse_duration(spec, &seconds, err);
}

const struct task stress_task = { "stress", scenario_text, .judges_boot = true, .prepare = prepare,
				  .work = run_checks };
