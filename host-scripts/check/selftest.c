// SPDX-License-Identifier: MIT
/*
 * Runs each selftest in a cgroup, beside the scenario's aging driver if there is one. What it
 * prints becomes the check's notes.
 */
#include "check/selftest.h"

#include <inttypes.h>
#include <poll.h>
#include <signal.h>

#include "check/selftest-verdict.h"
#include "common/file.h"
#include "driver/drivers.h"
#include "result/checks.h"
#include "run/aging.h"
#include "support/bind.h"
#include "support/interrupt.h"

#define MOMENT_MS 100
#define STOP_MS 60000
/* Of a test that prints more, the start and the end are kept. */
#define MOST_LINES 200

/*
 * The tests make their own guests. This only gives them a host, a cgroup and swap. The MMU's stress
 * test needs two CPUs, and on x86 the first is not for guests.
 */
static const char scenario_text[] = "[host]\n"
				    "lru_gen = y\n"
				    "swap_size = 4G\n"
				    "[guest]\n"
				    "kind = bare\n"
				    "timeout = 600\n"
				    "[pressure]\n"
				    "limit = 16M\n"
				    "[lab]\n"
				    "cpus = 3\n"
				    "memory = 3G\n"
				    "[phase read]\n"
				    "touch = read\n";

/* Their own sizes are for hardware, and would take an emulator hours. */
static const struct {
	const char *name, *arguments;
} usual[] = {
	{ "access_tracking_perf_test", "-b 16M" },
	{ "dirty_log_test", "-i 4" },
	{ "dirty_log_perf_test", "-b 16M" },
	{ "demand_paging_test", "-b 16M" },
	{ "memslot_modification_stress_test", "-b 16M -i 10" },
	/* Linux 6.13 renamed the first to the second. */
	{ "max_guest_memory_test", "-c 1 -m 1 -s 1" },
	{ "mmu_stress_test", "-c 1 -m 1 -s 1" },
};

struct selftest {
	struct run *run;
	struct check_result *result;
	struct verdict findings;
	struct target target;
	struct text output;
	int pipe;
	uint64_t cgroups; /* on the host, before it started */
	bool made_cgroup;
};

void selftest_list_usual(struct strv *names)
{
	for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
		strv_add(names, usual[i].name);
}

static void write_command(struct strv *argv, const char *name, const struct run_spec *spec)
{
	struct error none;

	strv_addf(argv, "/" SELFTEST_FOLDER "%s", name);
	strv_concat(argv, &spec->command);
	for (size_t i = 0; i < ARRAY_SIZE(usual) && !spec->command.count; i++)
		if (streq(usual[i].name, name))
			strv_split(argv, usual[i].arguments, &none);
	/* Without this it pages nothing on demand. */
	if (!spec->command.count && streq(name, "demand_paging_test") &&
	    !access("/proc/sys/vm/unprivileged_userfaultfd", F_OK))
		strv_add_all(argv, "-u", "MISSING");
}

static int enter(const void *context, struct error *err)
{
	const struct run *run = context;

	bind_oom_order(OOM_NEXT);
	if (bind_cpus(0, &run->plan->places->cpus))
		return error_sys(err, "cannot bind the test to its CPUs");
	return cgroup_join(run->host.cgroups, err);
}

static int start_ager(struct selftest *test, struct error *err)
{
	const struct plan *plan = test->run->plan;
	const struct aging_order order = { driver_choose(driver_of(plan->scenario)), &test->target,
					   1, plan->scenario->aging.interval_ms,
					   plan->aging_amount };

	if (!order.driver)
		return 0;
	if (order.driver->check(test->target.cgroup, err))
		return error_wrap(err, "aging.driver = %s", order.driver->name);
	return ager_start(&test->run->ager, &order, &test->run->host.journal, err);
}

/* Returns whether there was any. */
static bool read_output(struct selftest *test)
{
	ssize_t got = test->pipe < 0 ? 0 : text_read(&test->output, test->pipe);

	if (!got)
		close_fd(&test->pipe);
	if (test->output.length > 8 * MIB)
		text_consume(&test->output, 4 * MIB);
	return got > 0;
}

static uint64_t count_cgroups(const struct selftest *test)
{
	auto_free char *text = file_read(test->run->host.cgroups->dir, "../cgroup.stat");
	uint64_t count = 0;

	keyed_number(text ?: "", "nr_descendants", &count);
	return count;
}

static int follow(struct selftest *test, int *status, struct error *err)
{
	struct run *run = test->run;
	double patience = (double)run->plan->stall_timeout;

	for (uint64_t start = clock_ns(); !process_wait(test->target.pid, 0, status);) {
		poll(&(struct pollfd){ test->pipe, POLLIN }, 1, MOMENT_MS);
		read_output(test);
		test->made_cgroup |= count_cgroups(test) > test->cgroups;
		kernel_log_read(&run->log, run->record);
		progress_tick(&run->record->progress);
		if (interrupt_check(err) || ager_check(&run->ager, err))
			return -1;
		if (seconds_since(start) > patience) {
			error_set(err, STATUS_FAIL, "it has not ended after %s",
				  format_seconds(patience).s);
			return error_fix(err, "if it is only slow, raise guest.timeout");
		}
	}
	return 0;
}

static void keep_output(struct selftest *test)
{
	struct strv *notes = &test->result->notes;
	size_t count = 0, number = 0;

	while (read_output(test))
		;
	for_each_line(line, text_str(&test->output))
		count++;
	for_each_line(line, text_str(&test->output)) {
		if (number < MOST_LINES / 2 || number + MOST_LINES / 2 >= count)
			strv_addf(notes, "%.*s", (int)MIN(strcspn(line, "\n"), 500), line);
		else if (number == MOST_LINES / 2)
			strv_addf(notes, "... %zu lines are left out", count - MOST_LINES);
		number++;
	}
}

static void judge(struct selftest *test, int status)
{
	const struct selftest_end end = { text_str(&test->output), status,
					  test->run->plan->facts->runs_on == RUNS_ON_VM };

	selftest_judge(&end, &test->findings, &test->result->notes);
}

/* access_tracking_perf_test moves into a cgroup of its own, which it ages by itself. */
static void note_aging(struct selftest *test, const struct ager *ager)
{
	if (test->made_cgroup)
		strv_addf(&test->result->notes,
			  LEFT_OUT_NOTE "%s beside it: the test ran in a cgroup of its own",
			  ager->driver->name);
	else
		strv_addf(&test->result->notes, "passes of %s beside it: %" PRIu64,
			  ager->driver->name, ager->passes);
}

static int carry_out(struct selftest *test, struct error *err)
{
	struct run *run = test->run;
	auto_strv struct strv argv = {};
	auto_free char *line = NULL;
	int status, result, output;

	write_command(&argv, test->result->name, run->spec);
	line = strv_join(&argv);
	strv_add(&test->result->notes, line + strlen("/" SELFTEST_FOLDER));
	if (start_ager(test, err) || process_pipe(&test->pipe, &output, err))
		return -1;
	test->cgroups = count_cgroups(test);
	test->target.pid = process_spawn(
		&(struct spawn){ &argv, NULL, output, output, .prepare = enter, .context = run },
		err);
	close_fd(&output);
	if (test->target.pid < 0)
		return -1;
	result = follow(test, &status, err);
	kill(-test->target.pid, SIGKILL);
	if (result)
		process_wait(test->target.pid, STOP_MS, &status);
	keep_output(test);
	if (!result)
		judge(test, status);
	if (run->ager.driver)
		note_aging(test, &run->ager);
	return result;
}

static int run_test(struct run *run, struct check_result *check, struct error *err)
{
	struct selftest test = { run, check, .pipe = -1 };
	struct result *result = &run->record->result;
	uint64_t start = clock_ns();

	test.target = (struct target){ run->host.cgroups->path, run->plan->places->node->id };
	progress_step(&run->record->progress, "running %s", check->name);
	run->findings = run->log.findings = &test.findings;
	if (probes_prepare(&run->probes, check->name, err) || carry_out(&test, err))
		verdict_add_error(&test.findings, err);
	aging_stop(run);
	probes_finish(&run->probes);
	kernel_log_read(&run->log, run->record);
	check->seconds = number_count((uint64_t)seconds_since(start));
	check_end(result, check, &test.findings);
	run->findings = run->log.findings = &result->verdict;
	verdict_free(&test.findings);
	text_free(&test.output);
	close_fd(&test.pipe);
	return record_save(run->record, err);
}

static int work(struct run *run, struct error *err)
{
	struct result *result = &run->record->result;

	for (size_t i = 0; i < checks_to_run(result); i++)
		if (result->verdict.status != STATUS_INTERRUPTED &&
		    run_test(run, result->checks.items[i], err))
			return -1;
	if (result->verdict.status != STATUS_INTERRUPTED)
		probes_call(&run->probes, judge, true);
	return 0;
}

static int prepare(const struct run_spec *spec, const struct scenario *scenario, struct strv *names,
		   struct error *err)
{
	const struct aging_driver *driver = driver_of(scenario);

	strv_concat(names, &spec->only);
	if (driver && driver != &lru_gen_driver && driver != &reclaim_driver &&
	    driver != &auto_driver) {
		error_usage(
			err,
			"%s needs to know where a guest's memory is, and a selftest does not say",
			driver->name);
		error_fix(err, "use lru_gen or memory.reclaim");
		return scenario_blame(scenario, "aging.driver", err);
	}
	return scenario_refuse_overrides(scenario,
					 STRINGS("scenario.", "pressure.", "phase.", "guest.count",
						 "guest.kind", "guest.memory", "guest.vcpus",
						 "guest.backing"),
					 "the selftests make their own guests", err);
}

static const char *choose_scenario(const struct run_spec *spec)
{
	return scenario_text;
}

const struct task selftest_task = { "selftest", choose_scenario, .judges_boot = true,
				    .prepare = prepare, .work = work };
