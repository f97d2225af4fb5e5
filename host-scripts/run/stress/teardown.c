// SPDX-License-Identifier: MIT
/* Whether KVM can take a guest apart while its pages are being aged and evicted. */
#include "common/file.h"
#include "common/units.h"
#include "run/stress/check.h"

#define LEAST_GUESTS 8
#define GUEST_TIME_FIELD 43

/*	PID (NAME) STATE ... */
static bool vcpu_has_run(const struct bench *bench)
{
	auto_free char *path = xasprintf("/proc/%d/stat", bench_guest(bench)->vm.pid);
	auto_free char *line = file_read(AT_FDCWD, path);
	const char *at = line ? strrchr(line, ')') : NULL;

	for (int field = 2; at && field < GUEST_TIME_FIELD; field++)
		at = strchr(at + 1, ' ');
	return at && strtoull(at, NULL, 10);
}

/* Not every kernel accounts a guest's time, but every guest says hello in the end. */
static int await_vcpu(struct bench *bench, struct error *err)
{
	while (!vcpu_has_run(bench) && !vm_booted(&bench_guest(bench)->vm))
		if (watch_idly(bench->run, err))
			return -1;
	return 0;
}

static uint64_t times_asked(const struct bench *bench)
{
	uint64_t count = 0;

	tracepoint_count(&bench->run->probes.traces[TRACE_AGE], &count);
	return count;
}

/* Eviction starts only now, or the guest would get nowhere. Adds to @aged if KVM was asked. */
static int evict_and_kill(struct bench *bench, uint64_t *aged, struct error *err)
{
	struct run *run = bench->run;
	uint64_t before = times_asked(bench), start = clock_ns();

	if (aging_start(run, &run->side_ager,
			(struct aging_order){ &reclaim_driver, .amount = MIB }, err))
		return -1;
	while ((times_asked(bench) == before || !run->side_ager.passes) &&
	       seconds_since(start) < (double)run->plan->stall_timeout)
		if (watch_idly(run, err))
			return -1;
	*aged += times_asked(bench) > before;
	return bench_stop_guest(bench, err) ?: ager_stop(&run->side_ager, err);
}

/* Each gets to another point of its boot. The result does not list them. */
static int start_and_kill(struct bench *bench, uint64_t number, uint64_t *aged, struct error *err)
{
	json_t *listed = json_object_get(bench->run->record->result.json, "guests");

	if (guests_start(bench->run, err) || await_vcpu(bench, err) ||
	    bench_wait(bench, (double)(number * 7 % 16) / 10, err) ||
	    evict_and_kill(bench, aged, err))
		return -1;
	return json_array_remove(listed, json_array_size(listed) - 1);
}

int teardown_under_aging(struct bench *bench, struct error *err)
{
	struct run *run = bench->run;
	uint64_t killed = 1, aged = 0, start;

	bench_note_cpus(bench);
	if (reclaim_driver.check(run->host.cgroups->path, err) || bench_any_guest(bench, err))
		return -1;
	bench->spent = true;
	if (!bench_need_walk(bench, err) &&
	    aging_start(run, &run->ager, (struct aging_order){ &lru_gen_driver }, err))
		return -1;
	progress_step(&run->record->progress, "starting and killing guests");
	start = clock_ns();
	if (evict_and_kill(bench, &aged, err))
		return -1;
	while (aged == killed && !bench_has_failed(bench) &&
	       (killed < LEAST_GUESTS || seconds_since(start) < (double)bench->seconds))
		if (start_and_kill(bench, killed++, &aged, err))
			return -1;
	bench_figure(bench, STATUS_INVALID,
		     (struct figure){ "guests killed while KVM aged them", aged, ">=", killed,
				      "guests" });
	return 0;
}
