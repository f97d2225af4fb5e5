// SPDX-License-Identifier: MIT
/*
 * Can KVM take a guest apart while its pages are being aged and evicted? With lru_gen aging without
 * pause, kill a guest that holds the values, and then at least seven more, each at another point of
 * its boot. Each is killed while memory.reclaim evicts it, once KVM has been asked about its RAM.
 */
#include <fcntl.h>

#include "check/check.h"
#include "common/file.h"
#include "run/machines.h"
#include "run/watch.h"

#define LEAST_GUESTS 8
#define GUEST_TIME_FIELD 43

/*	PID (NAME) STATE ... */
static bool vcpu_has_run(const struct machine *guest)
{
	auto_free char *path = xasprintf("/proc/%d/stat", guest->agent.pid);
	auto_free char *line = file_read(AT_FDCWD, path);
	const char *at = line ? strrchr(line, ')') : NULL;

	for (int field = 2; at && field < GUEST_TIME_FIELD; field++)
		at = strchr(at + 1, ' ');
	return at && strtoull(at, NULL, 10);
}

/* Not every kernel accounts a guest's time, but every guest says hello in the end. */
static int await_vcpu(struct checker *checker, struct error *err)
{
	struct machine *guest = check_guest(checker);

	while (!vcpu_has_run(guest) && !guest->greeted)
		if (watch_idly(checker->run, err))
			return -1;
	return guest->kind->locate(guest, err);
}

/* Eviction starts only now, or the guest would get nowhere. Adds to @aged if KVM was asked. */
static int evict_and_kill(struct checker *checker, uint64_t *aged, struct error *err)
{
	struct run *run = checker->run;
	uint64_t start = clock_ns(), before, now;

	if (check_read(checker, "guest.kvm_age_hva", &before, err) ||
	    aging_start(run, &run->side_ager,
			(struct aging_order){ &reclaim_driver, .amount = MIB }, err))
		return -1;
	do {
		if (watch_idly(run, err) || check_read(checker, "guest.kvm_age_hva", &now, err))
			return -1;
	} while ((now == before || !run->side_ager.passes) &&
		 seconds_since(start) < (double)run->plan->stall_timeout);
	*aged += now > before;
	return check_stop_guest(checker, err) ?: ager_stop(&run->side_ager, err);
}

/* The result does not list these guests. */
static int start_and_kill(struct checker *checker, uint64_t number, uint64_t *aged,
			  struct error *err)
{
	json_t *listed = checker->run->record->result.guests;

	if (machines_start(checker->run, err) || await_vcpu(checker, err) ||
	    check_wait(checker, (double)(number * 7 % 16) / 10, err) ||
	    evict_and_kill(checker, aged, err))
		return -1;
	return json_array_remove(listed, json_array_size(listed) - 1);
}

static int run(struct checker *checker, struct error *err)
{
	uint64_t killed = 1, aged = 0, start;

	check_note_cpus(checker);
	if (check_needs(checker, &reclaim_driver, err) || check_any_guest(checker, err))
		return -1;
	checker->guest_is_used = true;
	if (!check_needs(checker, &lru_gen_driver, err) &&
	    aging_start(checker->run, &checker->run->ager, (struct aging_order){ &lru_gen_driver },
			err))
		return -1;
	progress_step(&checker->run->record->progress, "starting and killing guests");
	start = clock_ns();
	if (evict_and_kill(checker, &aged, err))
		return -1;
	while (aged == killed && !check_has_failed(checker) &&
	       (killed < LEAST_GUESTS || seconds_since(start) < (double)checker->seconds))
		if (start_and_kill(checker, killed++, &aged, err))
			return -1;
	check_expect(checker, STATUS_INVALID, "guests killed while KVM aged them", aged,
		     ">=", killed, "guests");
	return 0;
}

const struct check teardown_under_aging = { "teardown-under-aging", run,
					    "a crash or a hang when QEMU is killed under aging" };
