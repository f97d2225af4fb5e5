// SPDX-License-Identifier: MIT
/* Carries out a plan on this machine's own kernel: prepares the host, works, and restores it. */
#include "launch/native.h"

#include <inttypes.h>
#include <sys/sysinfo.h>

#include "driver/kdamond.h"
#include "host/hugetlb.h"
#include "host/own-settings.h"
#include "kernelfs/host-description.h"
#include "kernelfs/kernelfs.h"
#include "kernelfs/requirements.h"
#include "launch/explain.h"
#include "plan/plan-text.h"
#include "plan/published.h"
#include "run/aging.h"
#include "run/gcov.h"
#include "run/machines.h"
#include "run/pressure.h"
#include "scenario/variants.h"
#include "support/interrupt.h"
#include "support/tool.h"

static unsigned int host_requirements(const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	bool without_memcg =
		!plan->work.limit && strstr(scenario->lab.append, "cgroup_disable=memory");

	return NEEDED_BY_HOST | (scenario->guest.count ? NEEDED_BY_GUESTS : 0) |
	       (pressure_is_asked(scenario) ? NEEDED_BY_PRESSURE : 0) |
	       (without_memcg ? 0 : NEEDS_MEMCG) |
	       (scenario_wants_lru_gen(scenario) ? NEEDED_BY_LRU_GEN : 0);
}

static void describe_host(struct run *run)
{
	result_set_host(&run->record->result, host_describe(run->plan->facts));
}

static int get_ready(struct run *run, const struct image_order *order, struct error *err)
{
	const struct plan *plan = run->plan;
	struct record *record = run->record;
	auto_free char *text = NULL;

	/* As it is found, for a run that ends as a skip. */
	describe_host(run);
	if (variant_check_native(plan->scenario, json_get_text(record->result.host, "cmdline"),
				 err) ||
	    requirements_check(host_requirements(plan) | images_requirements(order), order->arch,
			       err) ||
	    images_prepare(&run->images, order, &record->progress, err))
		return -1;
	text = plan_describe(plan, image_files(&run->images.guest));
	record_append(record, FILE_PLAN, text);
	return record_save(record, err);
}

/*	QEMU emulator version 7.2.22 (Debian 1:7.2+dfsg-7+deb12u18) */
static void list_differences(struct run *run)
{
	const struct plan *plan = run->plan;
	const char *own = plan->scenario->host.qemu;
	auto_free char *qemu = tool_ask(*own ? own : plan->facts->arch->qemu, "--version");
	struct strv *lines = &run->record->result.differences;

	published_differences(lines, plan, run->record->result.host,
			      skip_prefix(qemu ?: "", "QEMU emulator version "));
	progress_note(&run->record->progress,
		      "this run differs from the published one in %zu ways:", lines->count);
	strv_for_each(line, lines)
		progress_note(&run->record->progress, "  %s", line);
}

/* The kernel drops a parameter that a module lacks, and the run would pass for one with it. */
static void check_kvm_parameters(struct run *run)
{
	const json_t *host = run->record->result.host;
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

static void check_lab_cpus(struct run *run)
{
	uint64_t asked = run->plan->scenario->lab.cpus;

	if (run->own_boot && (uint64_t)get_nprocs() < asked)
		record_warning(run->record,
			       "the lab's kernel has only %d of its %" PRIu64 " CPUs online",
			       get_nprocs(), asked);
}

static int check_swap(const struct plan *plan, struct error *err)
{
	if (!pressure_is_asked(plan->scenario) || plan->swap.folder || plan->facts->swap_count)
		return 0;
	error_set(err, STATUS_SKIP, "the host has no swap, so no guest could be swapped out");
	return error_fix(err, "add swap, or let kvmpress make some: --set host.swap=auto");
}

static int reserve_huge_pages(struct run *run, struct error *err)
{
	const struct plan *plan = run->plan;

	for (size_t i = 0;
	     scenario_backing(plan->scenario) == BACKING_HUGETLB && i < plan->scenario->guest.count;
	     i++)
		if (hugetlb_reserve(&run->host.journal,
				    plan->facts->numa ? (int)plan->places[i].node->id : -1,
				    plan->places[i].neighbours, plan->guest_memory, err))
			return -1;
	return 0;
}

static int prepare_host(struct run *run, struct error *err)
{
	const struct plan *plan = run->plan;
	const char *set = plan->scenario->host.set;
	auto_free char *swap = plan_describe_swap(plan);
	auto_strv struct strv warnings = {};
	int result;

	progress_step(&run->record->progress, "preparing the host; swap is %s", swap);
	strv_concat(&warnings, &plan->work.warnings);
	result = check_swap(plan, err) ?:
			 host_prepare(&run->host, plan->scenario, &plan->swap, &warnings, err);
	result = result ?: reserve_huge_pages(run, err);
	if (!result && plan->scenario->guest.count)
		result = damon_pause(&run->host.journal, &warnings, err);
	result = result ?: own_settings_apply(&run->host.journal, set, &warnings, err);
	strv_for_each(warning, &warnings)
		record_warning(run->record, "%s", warning);
	describe_host(run);
	if (!result)
		json_object_set_new(run->record->result.host, "set", own_settings_read(set));
	check_kvm_parameters(run);
	check_lab_cpus(run);
	if (!result && scenario_is_published(plan->scenario))
		list_differences(run);
	return result;
}

/* After the guests have gone, so that the code of their end counts too. */
static void save_counters(struct run *run)
{
	bool wanted = run->spec->counters && !interrupt_signal();
	auto_close int debugfs = wanted ? kernelfs_open("debugfs") : -1;
	struct error err;

	if (wanted && gcov_save(run->record, debugfs, run->spec->counters, &err))
		verdict_add_error(run->findings, &err);
}

/* A daemon such as tuned may have set them back. */
static void check_own_settings(struct run *run)
{
	auto_json json_t *now = own_settings_read(run->plan->scenario->host.set);
	const char *path;
	json_t *before;

	json_object_foreach(json_object_get(run->record->result.host, "set"), path, before)
		if (!json_equal(before, json_object_get(now, path)))
			record_warning(run->record,
				       "host.set: %s changed from %s to %s during the run", path,
				       json_string_value(before), json_get_text(now, path));
}

static void work(struct run *run)
{
	struct error err;

	if (probes_open(&run->probes, run_probe_site(run, PROBE_HOST, -1), &err) ||
	    run->spec->task->work(run, &err)) {
		pressure_explain(run, &err);
		verdict_add_error(run->findings, &err);
	}
	check_own_settings(run);
	/* What was measured is on disk before a teardown that a broken kernel may not survive. */
	record_save(run->record, &err);
	if (run->guest_count)
		progress_step(&run->record->progress, "stopping the guest%s",
			      plural(run->guest_count));
	aging_stop(run);
	machines_stop(run);
	probes_close(&run->probes);
	save_counters(run);
}

static void run_on_host(struct run *run)
{
	struct error err;

	if (prepare_host(run, &err))
		verdict_add_error(run->findings, &err);
	else
		work(run);
	progress_step(&run->record->progress, "restoring the host");
	if (host_restore(&run->host, &err))
		verdict_add_error(run->findings, &err);
	kernel_log_conclude(&run->log, run->record);
}

int run_native(const struct setup *setup, struct record *record, struct error *err)
{
	const struct run_spec *spec = setup->spec;
	auto_free struct run *run = xcalloc(1, sizeof(*run));
	int result;

	run->spec = spec;
	run->own_boot = spec->own_boot;
	run->plan = &setup->plan;
	run->record = record;
	run->findings = &record->result.verdict;
	run->host.journal = JOURNAL_CLOSED;
	result = get_ready(run, &setup->order, err) ?:
			 kernel_log_open(&run->log, spec->task->judges_boot && spec->own_boot,
					 record, err);
	if (!result) {
		run_on_host(run);
		close(run->log.fd);
	}
	if (!spec->own_boot)
		explain_traces(record, NULL);
	images_free(&run->images);
	return result;
}
