// SPDX-License-Identifier: MIT
/* Whether aging sees what the guest touched, and only that. */
#include "host/aging/generations.h"
#include "run/stress/check.h"

/* After this many, nothing that the guest did before is left in the two youngest generations. */
#define SETTLING_PASSES 3
#define IDLE_SECONDS 1

int aging_reaches_kvm(struct bench *bench, struct error *err)
{
	struct aging_order order = { &lru_gen_driver, .rounds = 1 };
	uint64_t before;

	if (bench_need_walk(bench, err)) {
		bench_note(bench, "%s; the pass is memory.reclaim's", err->text);
		order.driver = &reclaim_driver;
		if (order.driver->check(bench->run->host.cgroups->path, err))
			return -1;
	}
	if (bench_unspent_guest(bench, err))
		return -1;
	/* Enough to get past QEMU's own pages. */
	order.amount = pressure_resident(bench_guest(bench)) / 2;
	bench->spent = order.driver == &reclaim_driver;
	before = bench_read(bench, "guest.kvm_age_hva");
	if (aging_do(bench->run, order, err))
		return -1;
	bench_figure(bench, STATUS_FAIL,
		     (struct figure){ "kvm_age_hva events for the guest's RAM",
				      bench_read(bench, "guest.kvm_age_hva") - before, ">", 0,
				      "events" });
	return 0;
}

static int settle(struct bench *bench, struct error *err)
{
	if (bench_need_walk(bench, err) || bench_unspent_guest(bench, err))
		return -1;
	return bench_age(bench, SETTLING_PASSES, err);
}

/* A pass moves young pages to the youngest generation, and then starts a new one. */
static int count_promotions(struct bench *bench, uint64_t *pages, struct error *err)
{
	const struct guest *guest = bench_guest(bench);
	struct generations generations;

	if (bench_age(bench, 1, err))
		return -1;
	if (!generations_of(guest->cgroup->path, guest->place->node->id, &generations))
		return error_set(err, STATUS_ERROR,
				 "debugfs does not show the guest's generations");
	*pages = generations.anon_pages[1];
	return 0;
}

int hot_pages_stay_young(struct bench *bench, struct error *err)
{
	uint64_t pages;

	if (settle(bench, err) || bench_load(bench, PHASE_READ, NULL, NULL, err) ||
	    count_promotions(bench, &pages, err))
		return -1;
	bench_figure(bench, STATUS_FAIL,
		     (struct figure){ "pages promoted after the guest read every value", pages,
				      ">=", bench_pages(bench, PHASE_READ) * 3 / 4, "pages" });
	return 0;
}

int idle_pages_grow_old(struct bench *bench, struct error *err)
{
	uint64_t pages;

	if (settle(bench, err) || bench_wait(bench, IDLE_SECONDS, err) ||
	    count_promotions(bench, &pages, err))
		return -1;
	bench_figure(bench, STATUS_FAIL,
		     (struct figure){ "pages promoted while the guest was idle", pages,
				      "<=", bench_pages(bench, PHASE_READ) / 4, "pages" });
	return 0;
}
