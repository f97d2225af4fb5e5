// SPDX-License-Identifier: MIT
/* The steps of which checks are made. */
#include "check/check.h"

#include <inttypes.h>

#include "common/file.h"
#include "kernelfs/generations.h"
#include "kernelfs/kernelfs.h"
#include "result/checks.h"
#include "run/machines.h"
#include "run/watch.h"
#include "support/bind.h"
#include "workload/load/load.h"

int check_lift_limit(const struct checker *checker, struct error *err)
{
	return file_write(checker->run->host.cgroups->dir, "memory.high", "max", err);
}

int check_stop_guest(struct checker *checker, struct error *err)
{
	machines_stop(checker->run);
	return check_lift_limit(checker, err);
}

/* The check has not begun, so a guest that fails now says nothing about aging or eviction. */
static int not_ready(struct error *err)
{
	if (err->status != STATUS_FAIL)
		return -1;
	err->status = STATUS_INVALID;
	return error_wrap(err, "the guest did not get ready, before any pressure");
}

int check_empty_guest(struct checker *checker, struct error *err)
{
	checker->guest_is_used = false;
	if (check_stop_guest(checker, err))
		return -1;
	return machines_boot(checker->run, err) ? not_ready(err) : 0;
}

int check_new_guest(struct checker *checker, struct error *err)
{
	if (check_empty_guest(checker, err))
		return -1;
	return check_load(checker, LOAD_FILL, NULL, NULL, err) ? not_ready(err) : 0;
}

int check_any_guest(struct checker *checker, struct error *err)
{
	return check_guest(checker) ? 0 : check_new_guest(checker, err);
}

int check_unused_guest(struct checker *checker, struct error *err)
{
	return checker->guest_is_used ? check_new_guest(checker, err) :
					check_any_guest(checker, err);
}

static const struct phase *phase_of(const struct checker *checker, enum check_load which)
{
	return checker->run->plan->work.phases.items[which];
}

int check_load(struct checker *checker, enum check_load which, const char *name,
	       struct side_work *side_work, struct error *err)
{
	auto_free char *seed = xasprintf("%" PRIu64, checker->seed);
	struct phase phase = *phase_of(checker, which);
	auto_strv struct strv argv = {};

	strv_concat(&argv, &phase.argv);
	load_args_set(&argv, "verify-seed", seed);
	phase.argv = argv;
	/* Each check has evidence of its own. */
	phase.measured = false;
	phase.name = name ?: phase.name;
	return (name ? phase_run : phase_run_unrecorded)(checker->run, &phase, side_work, err);
}

uint64_t check_keys(const struct checker *checker, enum check_load which)
{
	return range_size(load_of(phase_of(checker, which))->flags.keys);
}

uint64_t check_pages(const struct checker *checker, enum check_load which)
{
	return check_keys(checker, which) *
	       (uint64_t)load_of(phase_of(checker, which))->value_size /
	       checker->run->plan->facts->page_size;
}

int check_needs(const struct checker *checker, const struct aging_driver *driver, struct error *err)
{
	return driver->check(checker->run->host.cgroups->path, err);
}

int check_age(struct checker *checker, uint64_t passes, struct error *err)
{
	return aging_do(checker->run, (struct aging_order){ &lru_gen_driver, .rounds = passes },
			err);
}

/* A pass moves young pages to the youngest generation, and then starts a new one. */
int check_count_promotions(struct checker *checker, uint64_t *pages, struct error *err)
{
	auto_close int debugfs = kernelfs_open("debugfs");
	struct generations generations;

	if (check_age(checker, 1, err))
		return -1;
	if (!generations_of(debugfs, check_guest(checker)->target, &generations))
		return error_set(err, STATUS_ERROR,
				 "debugfs does not show the guest's generations");
	*pages = generations.anon_pages[1];
	return 0;
}

int check_plan_reclaim(const struct checker *checker, struct aging_order *order, struct error *err)
{
	uint64_t resident;

	if (cgroup_resident(check_guest(checker)->cgroup, &resident, err))
		return -1;
	*order = (struct aging_order){ &reclaim_driver, .amount = resident / 2, .rounds = 1 };
	return 0;
}

int check_wait(struct checker *checker, double seconds, struct error *err)
{
	for (uint64_t start = clock_ns(); seconds_since(start) < seconds;)
		if (watch_idly(checker->run, err))
			return -1;
	return 0;
}

int check_read(const struct checker *checker, const char *name, uint64_t *value, struct error *err)
{
	auto_free struct sample *sample = xcalloc(1, sizeof(*sample));

	probes_read(&check_guest(checker)->probes, sample);
	return sample_get(sample, name, value, err);
}

void check_add_figure(struct checker *checker, enum status otherwise, struct evidence figure)
{
	auto_free char *line = evidence_describe(&figure);

	if (!evidence_add(&checker->result->figures, figure)->holds)
		verdict_add(checker->run->findings, otherwise, "%s", line);
}

void check_expect(struct checker *checker, enum status otherwise, const char *name, uint64_t value,
		  const char *relation, uint64_t bound, const char *unit)
{
	check_add_figure(checker, otherwise,
			 (struct evidence){ name, value, relation, bound, unit });
}

void check_note(struct checker *checker, const char *format, ...)
{
	auto_free char *text = FORMAT_ARGS(format);

	strv_add(&checker->result->notes, text);
}

void check_leave_out(struct checker *checker, const char *part, const char *format, ...)
{
	auto_free char *why = FORMAT_ARGS(format);

	check_note(checker, LEFT_OUT_NOTE "%s: %s", part, why);
}

void check_note_cpus(struct checker *checker)
{
	struct idset cpus;

	if (bound_cpus(0, &cpus) && idset_count(&cpus) == 1)
		check_note(checker, "the host has one CPU, so races were barely tested");
}

enum status check_blame_for_misses(struct checker *checker)
{
	if (checker->run->plan->facts->runs_on != RUNS_ON_VM)
		return STATUS_FAIL;
	check_note(checker,
		   "the host is a VM, whose hypervisor may cache a cleared accessed bit as set");
	return STATUS_INVALID;
}
