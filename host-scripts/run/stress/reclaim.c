// SPDX-License-Identifier: MIT
/* Whether reclaim takes the right pages. */
#include <signal.h>
#include <sys/mman.h>

#include "common/file.h"
#include "common/units.h"
#include "run/stress/check.h"
#include "run/verdict.h"

#define STEP (8 * MIB)
#define LEAST_LIMIT (32 * MIB)
/* What the guest's kernel and programs keep using, and now and then use. Large pages cost more. */
#define GUEST_BUSY_PAGES 640
#define GUEST_STRAY_PAGES 256
#define STEP_SECONDS 0.3
#define BYSTANDER_SIZE (16 * MIB)

/* Lowers the limit step by step, while the guest reads its hot set again and again. */
struct descent {
	struct errand errand;
	uint64_t keys, limit, last_limit, steps, last_step;
	pid_t writer;
	struct sample before, after;
};

/* A slow guest gets more time, so that every guest reads as much between two steps. */
static bool step_is_due(const struct descent *descent, const struct flight *flight)
{
	return seconds_since(descent->last_step) >= STEP_SECONDS &&
	       flight_answered(flight) >= 2 * descent->keys + descent->steps * descent->keys / 2;
}

static int descend(struct errand *errand, struct flight *flight, struct error *err)
{
	struct descent *descent = (struct descent *)errand;
	struct guest *guest = flight->run->guests;
	int status;

	if (descent->writer > 0 && !process_wait(descent->writer, 0, &status))
		return 0;
	descent->writer = 0;
	if (!step_is_due(descent, flight))
		return 0;
	if (!descent->steps++) {
		descent->limit = ROUND_UP(pressure_resident(guest), STEP);
		probes_read(&guest->probes, &descent->before);
	}
	if (descent->limit <= descent->last_limit) {
		/* Before the load ends, which swaps the guest's kernel in. */
		probes_read(&guest->probes, &descent->after);
		flight_recall(flight);
		return 0;
	}
	descent->limit -= STEP;
	descent->last_step = clock_ns();
	descent->writer = cgroup_start_limiting(guest->cgroup, "memory.high", descent->limit, err);
	return descent->writer < 0 ? -1 : 0;
}

static int judge_descent(struct bench *bench, struct descent *descent, struct error *err)
{
	uint64_t swap_ins, resident = UINT32_MAX;

	if (!descent->after.count)
		return error_set(err, STATUS_FAIL,
				 "the limit was still at %s when the load ran out of time",
				 format_size(descent->limit).s);
	sample_subtract(&descent->after, &descent->before);
	sample_find(&descent->after, "cgroup.current", &resident);
	if (!guest_swap_ins(&descent->after, &swap_ins))
		return error_set(err, STATUS_SKIP, "memory.stat has no counter of swap-ins");
	bench_figure(bench, STATUS_FAIL,
		     (struct figure){ "memory left to the guest", resident,
				      "<=", descent->last_limit + STEP, "bytes" });
	bench_figure(bench, STATUS_FAIL,
		     (struct figure){ "pages swapped back in", swap_ins, "<=",
				      bench_pages(bench, PHASE_HOT) * 3 / 4 + GUEST_STRAY_PAGES,
				      "pages" });
	return 0;
}

int hot_set_survives_reclaim(struct bench *bench, struct error *err)
{
	auto_free struct descent *descent = xcalloc(1, sizeof(*descent));
	int result, status;

	descent->errand.step = descend;
	descent->last_limit =
		LEAST_LIMIT + GUEST_BUSY_PAGES * bench->run->plan->facts->page_size / STEP * STEP;
	descent->keys = range_size(bench->run->plan->phases[PHASE_HOT].load.keys);
	/* Values that were read once would look as young as the hot ones. */
	if (bench_new_guest(bench, err))
		return -1;
	bench->spent = true;
	result = bench_load(bench, PHASE_HOT, NULL, &descent->errand, err);
	if (descent->writer > 0) {
		kill(descent->writer, SIGKILL);
		process_wait(descent->writer, 5000, &status);
	}
	return result ?: judge_descent(bench, descent, err);
}

/* Its news is an errno, or 0. */
static void be_bystander(int fd, const void *cgroup)
{
	auto_free char *procs = xasprintf("%s/cgroup.procs", (const char *)cgroup);
	char *memory = MAP_FAILED;
	struct error err;
	int errnum = 0;

	if (!file_write(AT_FDCWD, procs, "0", &err))
		memory = mmap(NULL, BYSTANDER_SIZE, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (memory == MAP_FAILED)
		errnum = errno;
	else
		memset(memory, 0x5a, BYSTANDER_SIZE);
	write_all(fd, &errnum, sizeof(errnum));
	for (;;)
		pause();
}

static int start_bystander(struct bench *bench, struct helper *bystander, struct error *err)
{
	int errnum = ESRCH;

	if (helper_start(bystander, "kvmpress-idle", be_bystander, bench_guest(bench)->cgroup->path,
			 err))
		return -1;
	while (helper_read(bystander, &errnum, sizeof(errnum)) == HELPER_QUIET)
		if (watch_idly(bench->run, err))
			return -1;
	errno = errnum;
	return errnum ? error_sys(err, "the bystander cannot get its memory") : 0;
}

static uint64_t swapped_of(pid_t pid)
{
	auto_free char *path = xasprintf("/proc/%d/status", pid),
		       *status = file_read(AT_FDCWD, path);
	uint64_t kib = 0;

	keyed_number(status ?: "", "VmSwap", &kib);
	return kib * KIB;
}

static int reclaim_beside(struct bench *bench, struct helper *bystander, struct error *err)
{
	struct guest *guest = bench_guest(bench);
	struct aging_order order = { &reclaim_driver, .amount = pressure_resident(guest) / 2,
				     .rounds = 1 };

	bench->spent = true;
	if (bench_age(bench, 3, err) || start_bystander(bench, bystander, err) ||
	    bench_age(bench, 1, err) || aging_do(bench->run, order, err))
		return -1;
	bench_figure(bench, STATUS_INVALID,
		     (struct figure){ "swapped out of the guest", swapped_of(guest->qemu.pid),
				      ">=", BYSTANDER_SIZE, "bytes" });
	bench_figure(bench, STATUS_FAIL,
		     (struct figure){ "swapped out of the bystander", swapped_of(bystander->pid),
				      "<=", BYSTANDER_SIZE / 4, "bytes" });
	return 0;
}

int bystander_survives_reclaim(struct bench *bench, struct error *err)
{
	struct helper bystander = {};
	int result;

	if (bench_need_walk(bench, err) ||
	    reclaim_driver.check(bench->run->host.cgroups->path, err) ||
	    bench_unspent_guest(bench, err))
		return -1;
	result = reclaim_beside(bench, &bystander, err);
	helper_stop(&bystander, 5);
	return result;
}
