// SPDX-License-Identifier: MIT
/*
 * Does the guest keep its data while everything happens at once? After race/duel.c and
 * race/preemption.c, vCPUs verify and rewrite their pages, and each operation of race/race-host.c
 * has a thread of its own. An operation counts if a vCPU made an access, or an aging pass began,
 * while it was under way. The seed repeats each thread's choices, but not their timing.
 */
#include "check/exact/list/list-text.h"
#include "check/exact/model/access.h"
#include "check/exact/model/folios.h"
#include "check/exact/race/duel.h"
#include "check/exact/race/preemption.h"
#include "check/exact/race/race.h"
#include "support/bind.h"

#define SMALL_PAGES 128
#define MOVING_PAGES 8
#define RACE_THPS 2
#define USED_IN_THP 16
#define LEAST_OVERLAPS 5
/* After the time that was asked for, how long the slowest operation gets to reach that. */
#define OVERTIME_SECONDS 120
#define CONFIRM_SECONDS 120
#define MOMENT_MS 50
#define LONGEST_REST_NS NS_PER_SEC

typedef LIST_OF(struct racer) racer_list;

static void rest(struct racer *racer, uint64_t took_ns)
{
	uint64_t ns =
		dice_roll(&racer->dice, MIN(racer->operation->rest * took_ns, LONGEST_REST_NS));
	uint64_t start = clock_ns();

	while (!racer->race->stop && clock_ns() - start < ns)
		usleep(MIN(ns, MOMENT_MS * NS_PER_MS) / 1000);
}

static void *be_racer(void *context)
{
	struct racer *racer = context;
	struct race *race = racer->race;
	uint64_t took_ns = 20 * NS_PER_MS;
	struct error err;

	if (!racer->operation->runs_guest)
		bind_cpus(0, &race->exact->cpus);
	while (!race->stop) {
		uint64_t start = clock_ns(), accesses = vm_count_accesses(&race->model.vm);
		/* A pass does not overlap itself. */
		unsigned int passes = race->passes + (racer->operation == host_operations);
		int done;

		racer->busy_since = start;
		done = racer->operation->run(racer, &err);
		racer->busy_since = 0;
		if (done < 0) {
			racer->error = err;
			race->stop = true;
		} else if (done) {
			took_ns = clock_ns() - start;
			racer->overlapped += accesses != vm_count_accesses(&race->model.vm) ||
					     passes != race->passes;
		}
		rest(racer, took_ns);
	}
	return NULL;
}

static int start_guest(struct race *race, struct error *err)
{
	struct exact *exact = race->exact;
	struct model *model = &race->model;
	uint64_t page = getpagesize(), huge = huge_page_size();
	bool thp = !exact_needs_thp(exact, err);
	uint64_t offset = thp ? ROUND_UP(SMALL_PAGES * page, huge) : SMALL_PAGES * page;
	size_t pages = RACE_THPS * (thp ? thp_span() : USED_IN_THP);
	const struct slot *slot = &model->ram.slots[RACE_HUGE];
	const struct guest_plan plan = {
		{
			[RACE_SMALL] = { GIB - SMALL_PAGES / 2 * page, 0, SMALL_PAGES,
					 exact->backing },
			[RACE_HUGE] = { 3 * GIB, offset, pages, exact->backing, .huge = thp },
			[RACE_MOVING] = { 4 * GIB, offset + pages * page, MOVING_PAGES,
					  exact->backing },
		},
	};

	if (guest_start_for_races(model, exact, &plan, err))
		return -1;
	if (!model->vm.nests && native_bare_arch.check_nesting)
		exact_report(exact, "nested guests", err);
	race->pages = model_array(model, struct race_page);
	race->used = memset(model_array(model, bool), true, model->ram.pages);
	for (size_t i = 0; i < pages; i++)
		race->used[slot->first + i] = !(i % (pages / RACE_THPS / USED_IN_THP));
	return guest_access(model, race->used, PLAIN_WRITE, err);
}

static int check_operation(struct race *race, const struct operation *operation, struct error *err)
{
	struct step step = step_named(operation->step ?: "age");

	step.busy = 0;
	if (operation->needs_thps && exact_needs_thp(race->exact, err))
		return -1;
	return step.kind->check ? step.kind->check(&race->model, &step, err) : 0;
}

static void add_racer(racer_list *racers, struct race *race, const struct operation *operation,
		      size_t index)
{
	struct racer *racer = list_add(racers);

	racer->race = race;
	racer->operation = operation;
	racer->index = index;
	if (operation->step)
		racer->step = step_named(operation->step);
	racer->dice = dice_new(race->exact->seed, racers->count);
}

/* Gives the number of threads that are in the midst of an operation. */
static int check_stuck(struct race *race, const racer_list *racers, size_t *busy, struct error *err)
{
	*busy = 0;
	list_for_each(racer, racers) {
		uint64_t since = racer->busy_since;

		*busy += !!since;
		if (!since || seconds_since(since) < 2 * race->exact->patience)
			continue;
		error_set(err, STATUS_FAIL, "one of the %s has not ended after %s",
			  racer->operation->name, format_seconds(2 * race->exact->patience).s);
		return error_fix(err, "if it is only slow, raise guest.timeout");
	}
	return 0;
}

static int watch(struct race *race, const racer_list *racers, struct error *err)
{
	struct exact *exact = race->exact;
	uint64_t start = clock_ns();

	for (size_t busy = 1; busy || !race->stop; sleep_ms(MOMENT_MS)) {
		bool enough = true;

		list_for_each(racer, racers)
			enough &= racer->overlapped >= LEAST_OVERLAPS;
		if (seconds_since(start) >= MAX(race->seconds, 0) + (enough ? 0 : OVERTIME_SECONDS))
			race->stop = true;
		if (check_stuck(race, racers, &busy, err))
			return -1;
		exact_pulse(exact);
	}
	return 0;
}

static void report(struct race *race, const racer_list *racers)
{
	struct exact *exact = race->exact;
	bool failed = false;

	list_for_each(racer, racers) {
		if (racer->error.status)
			exact_report(exact, racer->operation->name, &racer->error);
		failed |= racer->error.status;
	}
	exact_expect(exact, vm_count_accesses(&race->model.vm), 1, "pages",
		     "accesses by the vCPUs");
	list_for_each(racer, racers)
		if (racer->operation != &vcpu_operation)
			exact_expect(exact, racer->overlapped, failed ? 0 : LEAST_OVERLAPS,
				     "events", "%s that overlapped a vCPU or aging",
				     racer->operation->name);
}

/* If this fails, threads may still run. They end with the process. */
static int race_all(struct race *race, const racer_list *racers, struct error *err)
{
	list_for_each(racer, racers) {
		errno = pthread_create(&racer->thread, NULL, be_racer, racer);
		if (errno)
			return error_sys(err, "cannot start a thread");
	}
	if (watch(race, racers, err))
		return -1;
	list_for_each(racer, racers)
		pthread_join(racer->thread, NULL);
	return 0;
}

static bool has_failed(const racer_list *racers)
{
	list_for_each(racer, racers)
		if (racer->error.status == STATUS_FAIL)
			return true;
	return false;
}

/* The emulator's stale entries look like KVM's, but are so rare that two do not come in a row. */
static int confirm_failure(struct exact *exact, const racer_list *first, struct error *err)
{
	static racer_list racers;
	static struct race race;

	exact_step(exact, "racing once more, since this QEMU may have caused that failure");
	race = (struct race){ exact, .seconds = MAX((double)exact->seconds, CONFIRM_SECONDS) };
	if (start_guest(&race, err))
		return -1;
	list_for_each(racer, first)
		add_racer(&racers, &race, racer->operation, racer->index);
	if (race_all(&race, &racers, err))
		return -1;
	list_for_each(racer, &racers)
		if (racer->error.status == STATUS_FAIL)
			exact_report(exact, "the second race", &racer->error);
	list_for_each(racer, first) {
		if (racer->error.status != STATUS_FAIL || has_failed(&racers))
			continue;
		racer->error.status = STATUS_INVALID;
		error_record_context(&racer->error,
				     "this failed only once, which this QEMU can cause too");
		error_record_fix(&racer->error, "run it again, with a longer --duration");
	}
	return 0;
}

/* @share is its part of the check's time. */
static int run_part(struct exact *exact, const char *name,
		    int (*part)(struct exact *exact, double seconds, struct error *err),
		    double share, struct error *err)
{
	if (!part(exact, share * (double)exact->seconds, err))
		return 0;
	if (err->status != STATUS_SKIP)
		return -1;
	exact_report(exact, name, err);
	return 0;
}

static int run(struct exact *exact, struct error *err)
{
	static racer_list racers;
	static struct race race;
	uint64_t start = clock_ns();
	int result;

	race.exact = exact;
	if (run_part(exact, "duels", duels_run, 0.4, err) ||
	    run_part(exact, "preempted faults", preemptions_run, 0.2, err))
		return -1;
	race.seconds = (double)exact->seconds - seconds_since(start);
	if (start_guest(&race, err))
		return -1;
	for (size_t i = 0; i < exact->vcpus; i++)
		add_racer(&racers, &race, &vcpu_operation, i);
	for (const struct operation *it = host_operations; it->name; it++)
		if (check_operation(&race, it, err))
			exact_report(exact, it->name, err);
		else
			add_racer(&racers, &race, it, 0);
	if (race_all(&race, &racers, err))
		return -1;
	result = exact->stale_entries && has_failed(&racers) ?
			 confirm_failure(exact, &racers, err) :
			 0;
	report(&race, &racers);
	return result;
}

const struct check races = {
	"races",
	.catches = "races of aging and eviction with faults, memslot changes and the dirty log",
	.exact = run,
	.racy = true,
};
