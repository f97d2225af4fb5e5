// SPDX-License-Identifier: MIT
/* Prepares the host for an exact check, starts its process, and takes in its reports. */
#include <fcntl.h>
#include <inttypes.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>

#include "check/exact/exact.h"
#include "common/file.h"
#include "driver/kdamond.h"
#include "host/settings.h"
#include "kernelfs/kernelfs.h"
#include "kernelfs/taint.h"
#include "machine/placement.h"
#include "plan/emulator.h"
#include "support/bind.h"
#include "support/interrupt.h"

#define MOMENT_MS 100
#define STOP_SECONDS 60
#define LEAST_VCPUS 2

struct start {
	const struct check *check;
	const struct plan *plan;
	struct exact exact;
};

/* On one CPU, no page is in the midst of anything when the check looks at it. */
static int enter(const struct start *start, struct exact *exact, struct error *err)
{
	const struct place *place = start->plan->places;

	exact->cgroup.dir = open(exact->cgroup.path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	exact->target = (struct target){ exact->cgroup.path, place->node->id, getpid() };
	exact->debugfs = kernelfs_open("debugfs");
	bind_oom_order(OOM_NEXT);
	bound_cpus(0, &exact->cpus);
	if (placement_bind(place, start->plan->facts->numa, err) ||
	    (!start->check->outside_cgroup && cgroup_join(&exact->cgroup, err)))
		return -1;
	if (!start->check->racy && bind_cpu(0, idset_next(&place->cpus, 0)))
		return error_sys(err, "cannot bind the check to a CPU");
	/* Else it might fill a hole that a step has just made in the guest's memory. */
	mallopt(M_MMAP_MAX, 0);
	/* Only the guest's pages are to be evicted. */
	if (mlockall(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT))
		return error_sys(err, "cannot lock the check's own memory");
	return pagemap_open(&exact->pagemap, getpid(), err);
}

static void be_check(int fd, const void *context)
{
	const struct start *start = context;
	struct report end = { REPORT_END };
	struct exact exact = start->exact;

	exact.launcher = fd;
	if (!enter(start, &exact, &end.error) && !start->check->exact(&exact, &end.error))
		end.error.status = STATUS_PASS;
	write_all(fd, &end, sizeof(end));
}

/* All of this is in the journal, and so is undone after the check. */
static int prepare_host(struct checker *checker, const char *name, struct exact *exact,
			struct error *err)
{
	struct host *host = &checker->run->host;
	auto_free char *cgroup = xasprintf("%s-%s", host->cgroups->path, name);
	struct journal *journal = &host->journal;

	if (cgroup_create(&exact->cgroup, journal, cgroup, err) || lru_gen_guard(journal, err) ||
	    (exact->has_thp && thp_set_on_request(journal, err)))
		return -1;
	if (kdamond_check(&exact->no_damon))
		return 0;
	return journal_add(journal, CHANGE_KDAMOND, KDAMONDS, NULL, err);
}

static void take_report(struct checker *checker, const struct report *report)
{
	const struct error *error = &report->error;

	if (report->kind == REPORT_STEP)
		progress_step(&checker->run->record->progress, "%s", error->text);
	else if (report->kind == REPORT_NOTE)
		check_note(checker, "%s", error->text);
	else if (report->kind == REPORT_FIGURE)
		check_add_figure(
			checker, STATUS_INVALID,
			(struct evidence){ error->text, report->value, ">=", report->least,
					   report->unit,
					   .text = *report->sentence ? report->sentence : NULL });
	else if (report->kind == REPORT_FINDING)
		verdict_add_error(checker->run->findings, error);
}

static int answer(struct checker *checker, struct exact_mailbox *mailbox,
		  const struct report *report, struct error *err)
{
	struct run *run = checker->run;
	const char *path = report->error.text;
	auto_free char *value = NULL;

	if (report->kind == REQUEST_JOURNAL) {
		value = report->value == CHANGE_SETTING ? setting_read(path) : NULL;
		if (journal_add(&run->host.journal, report->value, path, value, err))
			return -1;
	} else if (report->kind == REQUEST_STORE) {
		replace_string(&checker->result->steps, *mailbox->steps ? mailbox->steps : NULL);
		checker->result->steps_are_final = report->value;
		if (record_save(run->record, err))
			return -1;
	}
	kernel_log_read(&run->log, run->record);
	if (run->log.splats != mailbox->splats)
		taint_rearm(taint_read());
	mailbox->splats = run->log.splats;
	mailbox->answers++;
	return 0;
}

/* If the kernel is the cause, its log says so. */
static int explain_death(const struct helper *helper, struct error *err)
{
	siginfo_t info = {};

	waitid(P_PID, helper->pid, &info, WEXITED | WNOHANG | WNOWAIT);
	return error_set(err, STATUS_ERROR, "the process of the bare guest died%s%s",
			 info.si_status ? " of SIG" : "", sigabbrev_np(info.si_status) ?: "");
}

static int follow(struct checker *checker, const struct helper *helper,
		  struct exact_mailbox *mailbox, struct error *err)
{
	struct run *run = checker->run;
	uint64_t silent_ms = 0;
	struct report report;

	while (!interrupt_check(err) && !record_check(run->record, err)) {
		enum helper_state state = helper_read(helper, &report, sizeof(report));

		if (state == HELPER_ENDED)
			return explain_death(helper, err);
		if (state == HELPER_HAS_MESSAGE && report.kind == REPORT_END) {
			*err = report.error;
			return err->status ? -1 : 0;
		}
		if (state == HELPER_HAS_MESSAGE) {
			take_report(checker, &report);
			if (report.kind > REPORT_END && answer(checker, mailbox, &report, err))
				return -1;
			silent_ms = 0;
		} else if (!poll(&(struct pollfd){ helper->pipe, POLLIN }, 1, MOMENT_MS) &&
			   (silent_ms += MOMENT_MS) > run->plan->stall_timeout * 1000) {
			error_set(err, STATUS_FAIL, "the bare guest has got nowhere for %s",
				  format_seconds((double)run->plan->stall_timeout).s);
			return error_fix(err, "if it is only slow, raise guest.timeout");
		}
		kernel_log_read(&run->log, run->record);
		probes_call(&run->probes, poll);
		progress_tick(&run->record->progress);
	}
	return -1;
}

static int find_other_node(const struct plan *plan)
{
	const struct facts *facts = plan->facts;

	for (size_t i = 0; facts->numa && i < facts->node_count; i++)
		if (facts->nodes[i].id != plan->places->node->id && facts->nodes[i].memory)
			return (int)facts->nodes[i].id;
	return -1;
}

int exact_run(struct checker *checker, const struct check *check, struct error *err)
{
	const struct plan *plan = checker->run->plan;
	uint64_t seed = checker->run->record->result.seed.value;
	struct start start = { check, plan };
	struct helper helper = {};
	int result;

	start.exact = (struct exact){
		.seed = seed,
		.seconds = checker->seconds,
		.patience = (double)plan->stall_timeout / 2,
		.dice = dice_new(seed, 0),
		.backing = scenario_backing(plan->scenario),
		.vcpus = MAX(plan->scenario->guest.vcpus, LEAST_VCPUS),
		.lru_gen = lru_gen_bits(),
		.has_thp = !access(THP_ENABLED, F_OK),
		.real_cpu = plan->facts->runs_on != RUNS_ON_EMULATOR,
		.stale_entries = emulator_has(plan->facts, plan->facts->arch->lab.stale_entries) &&
				 get_nprocs() > 1,
		.cgroup.dir = -1,
		.mailbox = mmap(NULL, sizeof(struct exact_mailbox), PROT_READ | PROT_WRITE,
				MAP_SHARED | MAP_ANONYMOUS, -1, 0),
		.spec = checker->run->spec,
		.other_node = find_other_node(plan),
		.thorough = !spec_has_tier(checker->run->spec, "exact"),
	};
	if (start.exact.mailbox == MAP_FAILED)
		return error_sys(err, "cannot map memory to share with the check");
	start.exact.mailbox->splats = checker->run->log.splats;
	progress_step(&checker->run->record->progress, "running a bare guest");
	if (check->racy)
		check_note_cpus(checker);
	result = prepare_host(checker, checker->result->name, &start.exact, err) ||
		 helper_start(&helper, "kvmpress-check", be_check, &start, err) ||
		 follow(checker, &helper, start.exact.mailbox, err);
	munmap(start.exact.mailbox, sizeof(struct exact_mailbox));
	cgroup_close(&start.exact.cgroup);
	if (!start.exact.spec->steps &&
	    (check->racy || check->random || check_has_failed(checker) ||
	     (result && err->status == STATUS_FAIL)))
		check_note(checker, "--seed %" PRIu64 " repeats its choices", seed);
	checker->any_pressure |=
		result ? err->status != STATUS_SKIP : checker->result->figures.count;
	if (!helper_stop(&helper, STOP_SECONDS))
		return error_set(
			err, STATUS_FAIL,
			"the process of the bare guest is stuck in the kernel: SIGKILL does not end it");
	return -result;
}
