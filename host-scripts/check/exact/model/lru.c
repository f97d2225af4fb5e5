// SPDX-License-Identifier: MIT
/* Drains, ages and reclaims the cgroup of an exact check. */
#include "check/exact/model/lru.h"

#include <inttypes.h>
#include <sys/resource.h>

#include "common/file.h"
#include "kernelfs/generations.h"
#include "kernelfs/memcg-flush.h"
#include "support/bind.h"

/* MADV_COLD empties the batches of the CPU that it runs on, even if it finds no page. */
void lru_drain(const struct exact *exact)
{
	static void *nothing;
	struct idset own;

	if (!nothing) {
		nothing = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		munlock(nothing, 1);
	}
	bound_cpus(0, &own);
	for_each_id(cpu, &exact->cpus) {
		bind_cpu(0, cpu);
		madvise(nothing, 1, MADV_COLD);
	}
	bind_cpus(0, &own);
}

/*
 * A page can come back from the swap cache while it is still being written. Reclaim then passes it
 * over, and the end of the write moves it to the oldest place, whatever the guest has done since.
 */
int lru_settle(struct model *model, const bool *chosen, struct error *err)
{
	const struct exact *exact = model->exact;
	uint64_t start = clock_ns(), flags;

	if (model_look(model, err))
		return -1;
	for_each_chosen(page, model, chosen) {
		while (model_frame(model, page)) {
			if (pagemap_flags(&exact->pagemap, model_frame(model, page), &flags, err))
				return -1;
			if (!(flags & (PAGE_FLAG(WRITEBACK) | PAGE_FLAG(LOCKED))))
				break;
			if (seconds_since(start) > exact->patience)
				return error_set(err, STATUS_INVALID,
						 "a write to the host's swap does not end");
			sleep_ms(1);
			if (model_look(model, err))
				return -1;
		}
	}
	lru_drain(exact);
	return 0;
}

void lru_make_cold(const struct model *model)
{
	auto_free bool *all = model_array(model, bool);

	for_each_page(page, model)
		all[page] = model_is_evictable(model, page);
	lru_drain(model->exact);
	model_advise(model, all, MADV_COLD);
	lru_drain(model->exact);
}

/* Linux 6.11 and later can be told to swap, whatever vm.swappiness says. */
int lru_reclaim(const struct exact *exact, size_t pages, struct error *err)
{
	auto_free char *order = xasprintf("%zu swappiness=200", pages * getpagesize());
	auto_close int fd = openat(exact->cgroup.dir, "memory.reclaim", O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return reclaim_driver.check(exact->cgroup.path, err);
	if (write_all(fd, order, strlen(order)) &&
	    (errno != EINVAL || write_all(fd, order, strcspn(order, " "))) && errno != EAGAIN)
		return error_sys(err, "memory.reclaim fails");
	return 0;
}

int lru_new_generation(const struct exact *exact, struct error *err)
{
	struct stopwatch watch = {};

	while (!watch.elapsed)
		if (lru_gen_driver.pass(exact->debugfs, NULL, &exact->target, &watch))
			return error_sys(err, "the kernel refuses a pass of lru_gen");
	return 0;
}

static long count_context_switches(void)
{
	struct rusage usage = {};

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

/*
 * Such a walk passes over a process that has not been scheduled in since the last. A sleep is no
 * proof of that: if the CPU stalls, as a virtual one does, it is over before the thread leaves it.
 */
int lru_new_generation_unforced(const struct exact *exact, struct error *err)
{
	auto_free char *command = NULL;
	struct generations now;

	for (long before = count_context_switches(); count_context_switches() == before;)
		sleep_ms(1);
	if (!generations_of(exact->debugfs, &exact->target, &now))
		return error_set(err, STATUS_ERROR,
				 "debugfs does not show the guest's generations");
	command = xasprintf("+ %" PRIu64 " %u %" PRIu64 " 1 0", now.memcg, exact->target.node,
			    now.max_seq);
	if (!file_write(exact->debugfs, GENERATIONS_FILE, command, err))
		return 0;
	err->status = STATUS_INVALID;
	return -1;
}

bool lru_can_walk(const struct exact *exact)
{
	struct error why_not;

	return !lru_gen_driver.check(exact->cgroup.path, &why_not);
}

int lru_age(const struct exact *exact, struct error *err)
{
	return lru_can_walk(exact) ? lru_new_generation(exact, err) : lru_reclaim(exact, 1, err);
}

uint64_t lru_kswapd_scans(const struct exact *exact)
{
	auto_free char *stat = NULL;
	uint64_t scanned = 0;

	memcg_flush();
	stat = file_read(exact->cgroup.dir, "memory.stat");
	keyed_number(stat ?: "", "pgscan_kswapd", &scanned);
	return scanned;
}
