// SPDX-License-Identifier: MIT
/* A run on this machine's own kernel. */
#include "host/describe.h"
#include "host/kmsg.h"
#include "host/needs.h"
#include "plan/describe.h"
#include "plan/published.h"
#include "plan/variants.h"
#include "run/phase.h"
#include "run/run.h"
#include "support/tool.h"

unsigned int run_needs(const struct image_order *order)
{
	const struct scenario *scenario = order->scenario;

	if (!order->lab_kernel && !scenario->guest.count)
		return 0;
	return (order->bundle ? 0 : NEEDED_BY_IMAGES) |
	       (!order->lab_kernel && *scenario->host.qemu ? 0 : NEEDS_QEMU);
}

static unsigned int host_needs(const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	bool without_memcg = !plan->limit && strstr(scenario->lab.append, "cgroup_disable=memory");

	return NEEDED_BY_HOST | (scenario->guest.count ? NEEDED_BY_GUESTS : 0) |
	       (pressure_is_asked(scenario) ? NEEDED_BY_PRESSURE : 0) |
	       (without_memcg ? 0 : NEEDS_MEMCG) |
	       (scenario_wants_lru_gen(scenario) ? NEEDED_BY_LRU_GEN : 0);
}

static int get_ready(struct run *run, const struct image_order *order, struct error *err)
{
	const struct plan *plan = run->plan;
	struct record *record = run->record;
	auto_free char *text = NULL;

	/* As it is found, for a run that ends as a skip. */
	record_host(record, host_describe(plan->facts));
	if (variant_check_native(plan->scenario, json_text_at(record->result.json, "host/cmdline"),
				 err) ||
	    needs_check(host_needs(plan) | run_needs(order), order->arch, err) ||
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

/* The kernel drops a parameter that a module lacks, and the run would pass for one with it. */
static void check_kvm_parameters(struct run *run)
{
	const json_t *host = json_object_get(run->record->result.json, "host");
	auto_free char *line = xstrdup(json_get_text(host, "cmdline"));
	char *rest = line;

	for (char *word; (word = strsep(&rest, " "));) {
		int module = (int)strcspn(word, ".="), name = (int)strcspn(word, "=") - module - 1;
		auto_free char *key = NULL;

		if (!skip_prefix(word, "kvm") || word[module] != '.')
			continue;
		key = xasprintf("%.*s/parameters/%.*s", module, word, name, word + module + 1);
		for (char *dash; (dash = strchr(key, '-'));)
			*dash = '_';
		if (!json_object_get(json_object_get(host, "kvm_parameters"), key))
			record_warning(
				run->record,
				"the kernel's command line has %s, but there is no /sys/module/%s",
				word, key);
	}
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
		record_warning(run->record, "%s", warnings.items[i]);
	record_host(run->record, host_describe(run->plan->facts));
	check_kvm_parameters(run);
	if (!result && scenario_is_published(run->plan->scenario))
		list_differences(run);
	return result;
}

static int run_phases(struct run *run, const struct task *task, struct error *err)
{
	const struct scenario *scenario = run->plan->scenario;
	const struct aging_driver *driver = aging_driver_find(scenario->aging.driver);
	struct result *result = &run->record->result;
	bool measured = false;

	if (driver && driver->check(run->host.cgroups->path, err))
		return error_wrap(err, "aging.driver = %s", driver->name);
	if (guests_boot(run, err) || record_save(run->record, false, err) ||
	    pressure_apply(run, err) ||
	    (driver &&
	     aging_start(run, &run->ager,
			 (struct aging_order){ driver, .interval_ms = scenario->aging.interval_ms,
					       .amount = run->plan->aging_amount },
			 err)))
		return -1;
	for (size_t i = 0; i < run->plan->phase_count && result->verdict != STATUS_FAIL; i++) {
		if (phase_run(run, &run->plan->phases[i], NULL, err) ||
		    record_save(run->record, false, err))
			return -1;
		measured |= phase_proves(run->plan, &run->plan->phases[i]);
	}
	guests_check_places(run);
	if (result->verdict != STATUS_FAIL)
		observe_judge(run, false);
	if (!measured && result->verdict != STATUS_FAIL)
		result_judge(result, STATUS_INVALID,
			     "no phase reads anything back\n  add one with gets in its --ratio");
	return 0;
}

const struct task phases_task = { .work = run_phases };

static void run_guests(struct run *run, const struct task *task)
{
	struct error err;

	if (probes_open(&run->probes, run->plan->facts->arch, PROBED_HOST, -1, &err) ||
	    observe_open(run, &err) || task->work(run, task, &err)) {
		pressure_explain(run, &err);
		result_judge_error(&run->record->result, &err);
	}
	/* What was measured is on disk before a teardown that a broken kernel may not survive. */
	record_save(run->record, false, &err);
	if (run->guest_count)
		progress_step(&run->record->progress, "stopping the guest%s",
			      plural(run->guest_count));
	aging_stop(run);
	guests_stop(run);
	observe_close(run);
	probes_close(&run->probes);
}

static void run_on_host(struct run *run, const struct task *task)
{
	struct result *result = &run->record->result;
	struct error err;

	if (prepare_host(run, &err))
		result_judge_error(result, &err);
	else
		run_guests(run, task);
	progress_step(&run->record->progress, "restoring the host");
	if (host_restore(&run->host, &err))
		result_judge_error(result, &err);
	watch_kernel_log(run);
}

int run_native(struct record *record, const struct plan *plan, const struct image_order *order,
	       const struct task *task, struct error *err)
{
	auto_free struct run *run = xcalloc(1, sizeof(*run));

	run->plan = plan;
	run->record = record;
	run->findings = run->log_findings = &record->result;
	run->kmsg = get_ready(run, order, err) ?:
			    kmsg_open(task->judges_boot && record_is_relayed(record), err);
	if (run->kmsg >= 0)
		run_on_host(run, task);
	images_free(&run->images);
	if (run->kmsg < 0)
		return -1;
	close(run->kmsg);
	return 0;
}
