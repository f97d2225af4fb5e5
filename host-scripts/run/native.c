// SPDX-License-Identifier: MIT
/* A run on this machine's own kernel. */
#include "host/describe.h"
#include "host/kmsg.h"
#include "host/needs.h"
#include "host/settings.h"
#include "plan/describe.h"
#include "plan/published.h"
#include "run/run.h"
#include "run/state.h"
#include "support/tool.h"

unsigned int run_needs(const struct image_order *order)
{
	bool own_qemu = !order->lab_kernel && *order->scenario->host.qemu;

	return (order->bundle ? 0 : NEEDED_BY_IMAGES) | (own_qemu ? 0 : NEEDS_QEMU);
}

static int get_ready(struct run *run, const struct image_order *order, struct error *err)
{
	const struct plan *plan = run->plan;
	struct record *record = run->record;
	unsigned int scope =
		NEEDED_BY_NATIVE | run_needs(order) |
		(lru_gen_is_wanted(plan->scenario->host.lru_gen) ? NEEDED_BY_LRU_GEN : 0);
	auto_free char *text = NULL;

	/* As it is found, for a run that ends as a skip. */
	record_host(record, host_describe(plan->facts));
	if (needs_check(scope, order->arch, err) ||
	    images_prepare(&run->images, order, &record->progress, err))
		return -1;
	text = plan_describe(plan, image_files(&run->images.guest));
	folder_append(&record->folder, FILE_PLAN, text);
	return record_save(record, false, err);
}

/*	QEMU emulator version 7.2.22 (Debian 1:7.2+dfsg-7+deb12u18) */
static void list_differences(struct run *run)
{
	const struct plan *plan = run->plan;
	const char *own = plan->scenario->host.qemu;
	auto_free char *qemu = tool_ask(*own ? own : plan->facts->arch->qemu, "--version");
	json_t *result = run->record->result.json;
	auto_strv struct strv lines = {};

	published_differences(&lines, plan, json_object_get(result, "host"),
			      skip_prefix(qemu ?: "", "QEMU emulator version "));
	json_object_set_new(result, "differences", json_from_strv(&lines));
	progress_note(&run->record->progress,
		      "this run differs from the published one in %zu ways:", lines.count);
	for (size_t i = 0; i < lines.count; i++)
		progress_note(&run->record->progress, "  %s", lines.items[i]);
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
	if (!result && scenario_is_published(run->plan->scenario))
		list_differences(run);
	return result;
}

static int run_phases(struct run *run, struct error *err)
{
	struct result *result = &run->record->result;
	bool measured = false;

	if (guests_boot(run, err) || record_save(run->record, false, err) ||
	    pressure_apply(run, err))
		return -1;
	for (size_t i = 0; i < run->plan->phase_count && result->verdict != STATUS_FAIL; i++) {
		if (phase_run(run, &run->plan->phases[i], err) ||
		    record_save(run->record, false, err))
			return -1;
		measured |= run->plan->phases[i].measured;
	}
	guests_check_places(run);
	if (!measured && result->verdict != STATUS_FAIL)
		result_judge(result, STATUS_INVALID,
			     "no phase reads anything back\n  add one with gets in its --ratio");
	return 0;
}

static void run_guests(struct run *run)
{
	struct error err;

	if (probes_open(&run->probes, run->plan->facts->arch, -1, &err) || run_phases(run, &err)) {
		pressure_explain(run, &err);
		result_judge_error(&run->record->result, &err);
	}
	/* What was measured is on disk before a teardown that a broken kernel may not survive. */
	record_save(run->record, false, &err);
	guests_stop(run);
	probes_close(&run->probes);
}

static void run_on_host(struct run *run)
{
	struct result *result = &run->record->result;
	struct error err;

	if (prepare_host(run, &err))
		result_judge_error(result, &err);
	else
		run_guests(run);
	progress_step(&run->record->progress, "restoring the host");
	if (host_restore(&run->host, &err))
		result_judge_error(result, &err);
	watch_kernel_log(run);
}

int run_native(struct record *record, const struct plan *plan, const struct image_order *order,
	       struct error *err)
{
	auto_free struct run *run = xcalloc(1, sizeof(*run));

	run->plan = plan;
	run->record = record;
	run->kmsg = get_ready(run, order, err) ?: kmsg_open(err);
	if (run->kmsg >= 0)
		run_on_host(run);
	images_free(&run->images);
	if (run->kmsg < 0)
		return -1;
	close(run->kmsg);
	return 0;
}
