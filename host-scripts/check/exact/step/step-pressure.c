// SPDX-License-Identifier: MIT
/*
 * Locked memory fills the guest's node, as in the published experiment, while the guest keeps
 * reading the chosen pages. kswapd must take the guest's other pages first. It does not promise
 * which, so this alone is judged by a bound.
 */
#include <inttypes.h>
#include <numa.h>

#include "check/exact/model/access.h"
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"

#define GROWTH (512 * KIB)
/* Until so little of the node is free, the guest rests. kswapd begins at about a sixtieth. */
#define QUIET_SHARE 12
/* A kernel that cannot tell the hot pages from the idle ones takes the same share of each. */
#define LEAST_PREFERENCE 2

struct pressure {
	const bool *hot;
	bool *idle;
	size_t hot_count, idle_count, refaults, evicted;
};

static int check(struct model *model, const struct step *step, struct error *err)
{
	return exact_needs_own_host(model->exact, "it fills the node with locked memory", err);
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_swaps(model, page) && !model_forbids(model, page, false);
}

static int read_hot_pages(struct model *model, struct pressure *pressure, struct error *err)
{
	if (model_look(model, err))
		return -1;
	pressure->evicted = 0;
	for_each_page(page, model) {
		pressure->refaults += pressure->hot[page] && !model_frame(model, page);
		pressure->evicted += pressure->idle[page] && !model_frame(model, page);
	}
	model->needs_flush = true;
	return guest_access(model, pressure->hot, PLAIN_READ, err);
}

static int fill_node(struct model *model, struct pressure *pressure, struct error *err)
{
	int node = (int)model->exact->target.node, result = 0;
	long long unused = 0, size = numa_node_size64(node, &unused);
	size_t quiet = ROUND_UP(MAX(unused - size / QUIET_SHARE, 0), GROWTH);
	uint8_t *ballast = mmap(NULL, size, PROT_READ | PROT_WRITE,
				MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (size <= 0 || ballast == MAP_FAILED)
		return error_set(err, STATUS_SKIP, "it needs CONFIG_NUMA");
	madvise(ballast, quiet, MADV_HUGEPAGE);
	for (size_t at = 0; !result && 2 * pressure->evicted < pressure->idle_count; at += GROWTH) {
		if (at + GROWTH > (size_t)size ||
		    madvise(ballast + at, GROWTH, MADV_POPULATE_WRITE))
			result = error_set(err, STATUS_INVALID, "kswapd spares the guest's pages");
		else if (at >= quiet)
			result = read_hot_pages(model, pressure, err);
		exact_pulse(model->exact);
	}
	munmap(ballast, size);
	return result;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	auto_free bool *idle = model_array(model, bool);
	struct pressure pressure = { chosen, idle, model_count(model, chosen) };
	uint64_t scans = lru_kswapd_scans(model->exact);

	if (guest_access(model, chosen, PLAIN_READ, err))
		return -1;
	for_each_page(page, model)
		idle[page] = !chosen[page] && model_swaps(model, page) &&
			     model->entries[page] & PAGEMAP_EXCLUSIVE;
	pressure.idle_count = model_count(model, idle);
	if (pressure.idle_count < pressure.hot_count)
		return error_set(err, STATUS_SKIP, "it needs as many idle pages as hot ones");
	if (fill_node(model, &pressure, err))
		return -1;
	if (lru_kswapd_scans(model->exact) == scans)
		return error_set(err, STATUS_INVALID, "kswapd has not scanned the guest's pages");
	model->tally[TALLY_EVICTED] += pressure.evicted;
	exact_note(
		model->exact,
		"a full node cost the guest %zu of %zu idle pages, and %zu refaults on %zu hot ones",
		pressure.evicted, pressure.idle_count, pressure.refaults, pressure.hot_count);
	if (LEAST_PREFERENCE * pressure.refaults * pressure.idle_count <=
	    pressure.evicted * pressure.hot_count)
		return 0;
	model->ages.missed = true;
	return error_set(err, STATUS_FAIL, "kswapd takes the guest's hot pages like its idle ones");
}

const struct step_kind pressure_step = {
	"pressure",
	FORMS({ "", "the node fills up, while the guest keeps reading the pages",
		.by_hand = true }),
	.check = check,
	.fits = fits,
	.run = run,
};
