// SPDX-License-Identifier: MIT
/* A run on this machine's own kernel. */
#include "common/units.h"
#include "host/describe.h"
#include "host/kmsg.h"
#include "host/needs.h"
#include "host/settings.h"
#include "plan/describe.h"
#include "run/run.h"
#include "run/state.h"

static int get_ready(struct run *run, struct error *err)
{
	const struct plan *plan = run->plan;
	struct record *record = run->record;
	const struct image_order order = { .arch = plan->facts->arch,
					   .kernel = plan->scenario->guest.kernel,
					   .progress = &record->progress };
	unsigned int scope =
		NEEDED_BY_NATIVE | (image_is_ready_made() ? 0 : NEEDED_BY_IMAGES) |
		(lru_gen_is_wanted(plan->scenario->host.lru_gen) ? NEEDED_BY_LRU_GEN : 0);
	auto_free char *text = NULL;

	record_host(record, host_describe(plan->facts));
	if (needs_check(scope, order.arch, err) || image_for_guest(&run->image, &order, err))
		return -1;
	text = plan_describe(plan, image_files(&run->image));
	folder_append(&record->folder, FILE_PLAN, text);
	return record_save(record, false, err);
}

static int prepare_host(struct run *run, struct error *err)
{
	auto_free char *swap = plan_describe_swap(run->plan);
	auto_strv struct strv warnings = {};
	int result;

	progress_step(&run->record->progress, "preparing the host; swap is %s", swap);
	strv_concat(&warnings, &run->plan->warnings);
	result = host_prepare(&run->host, run->plan, &warnings, err);
	for (size_t i = 0; i < warnings.count; i++)
		record_warning(run->record, warnings.items[i]);
	record_host(run->record, host_describe(run->plan->facts));
	return result;
}

static int run_phases(struct run *run, struct error *err)
{
	struct result *result = &run->record->result;
	bool measured = false;

	if (guest_boot(run, err) || record_save(run->record, false, err) || guest_limit(run, err))
		return -1;
	for (size_t i = 0; i < run->plan->phase_count && result->verdict != STATUS_FAIL; i++) {
		if (phase_run(run, &run->plan->phases[i], err) ||
		    record_save(run->record, false, err))
			return -1;
		measured |= run->plan->phases[i].measured;
	}
	if (!measured && result->verdict != STATUS_FAIL)
		result_judge(result, STATUS_INVALID,
			     "no phase reads anything back\n  add one with gets in its --ratio");
	return 0;
}

/* From outside, that looks like any other SIGKILL. */
static void explain_oom_kill(const struct run *run, struct error *err)
{
	const struct scenario *scenario = run->plan->scenario;

	if (err->status != STATUS_FAIL || !cgroup_oom_kills(&run->host.cgroup))
		return;
	error_wrap(err, "guest 0 was killed for memory by the host");
	if (streq(scenario->pressure.knob, "memory.max"))
		error_fix(
			err,
			"reclaim could not hold it to %s: raise the limit, add swap, or --set pressure.knob=memory.high",
			format_size(run->plan->limit).s);
	else
		error_fix(err, "the host or its node ran out: lower the limit, or add swap");
}

static void run_guest(struct run *run)
{
	struct result *result = &run->record->result;
	struct error err, stuck;
	int failed;

	failed = probes_open(&run->probes, run->plan->facts->arch, run->host.cgroup.dir, &err) ?:
			 run_phases(run, &err);
	if (failed) {
		explain_oom_kill(run, &err);
		result_judge_error(result, &err);
	}
	/* What was measured is on disk before a teardown that a broken kernel may not survive. */
	record_save(run->record, false, &stuck);
	progress_step(&run->record->progress, "stopping guest 0");
	if (vm_stop(&run->guest, &stuck))
		result_judge_error(result, &stuck);
	if (failed && err.status != STATUS_INTERRUPTED)
		record_console(run->record, &run->guest);
	vm_free(&run->guest);
	probes_close(&run->probes);
}

static void run_on_host(struct run *run)
{
	struct result *result = &run->record->result;
	struct error err;

	if (prepare_host(run, &err))
		result_judge_error(result, &err);
	else
		run_guest(run);
	progress_step(&run->record->progress, "restoring the host");
	if (host_restore(&run->host, &err))
		result_judge_error(result, &err);
	watch_kernel_log(run);
}

int run_native(struct record *record, const struct plan *plan, struct error *err)
{
	auto_free struct run *run = xcalloc(1, sizeof(*run));

	run->plan = plan;
	run->record = record;
	run->kmsg = get_ready(run, err) ?: kmsg_open(err);
	if (run->kmsg >= 0)
		run_on_host(run);
	image_free(&run->image);
	if (run->kmsg < 0)
		return -1;
	close(run->kmsg);
	return 0;
}
