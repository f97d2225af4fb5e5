// SPDX-License-Identifier: MIT
/*
 * An eviction has only started the writes. This has reclaim free the evicted pages, so that they
 * must be read from the disk. It fails if something still holds a reference to one.
 */
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"

#define STUCK_SECONDS 1

/* For a private mapping, mincore() tells of the file's page, and a child may be using any. */
static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_is_evictable(model, page) && !model->child &&
	       ram_slot(&model->ram, page)->backing != BACKING_PRIVATE_FILE;
}

static int find_cached(const struct model *model, const bool *chosen, bool *left, struct error *err)
{
	auto_free unsigned char *cached = model_array(model, unsigned char);

	for_each_slot(slot, &model->ram)
		if (mincore(model_address(model, slot->first), slot->pages * model->ram.page_size,
			    cached + slot->first))
			return error_sys(err, "mincore() fails");
	for_each_page(page, model)
		left[page] = chosen[page] && cached[page] & 1;
	return 0;
}

/* Linux 7.3 never reclaims a page that it has read ahead from zswap, unless that gets mapped. */
static void map_once(const struct model *model, bool *chosen, bool *left)
{
	for_each_chosen(page, model, left) {
		chosen[page] = !model_swaps(model, page) || model->pages[page].access != MAY_NOT;
		left[page] = chosen[page] && model_swaps(model, page);
	}
	model_advise(model, left, MADV_POPULATE_READ);
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	auto_free bool *left = model_array(model, bool);
	struct exact *exact = model->exact;
	bool may_map = !model->pedantic;

	if (model_look(model, err))
		return -1;
	/* mincore() takes userfaultfd's marker for a page. */
	for_each_chosen(page, model, chosen)
		chosen[page] = !model_frame(model, page) && !model->pages[page].trap;
	for (uint64_t start = clock_ns(); seconds_since(start) < exact->patience; sleep_ms(2)) {
		if (model->ram.files[BACKING_FILE] >= 0)
			fdatasync(model->ram.files[BACKING_FILE]);
		if (find_cached(model, chosen, left, err))
			return -1;
		if (!model_count(model, left))
			return 0;
		lru_drain(exact);
		if (lru_reclaim(exact, model_count(model, left), err))
			return -1;
		if (may_map && seconds_since(start) > STUCK_SECONDS) {
			if (find_cached(model, chosen, left, err))
				return -1;
			map_once(model, chosen, left);
			may_map = false;
		}
		exact_pulse(exact);
	}
	return error_set(
		err, STATUS_FAIL,
		"evicted pages are never freed, so something still holds a reference to them");
}

const struct step_kind drop_step = {
	"drop",	     FORMS({ "", "reclaim frees those of the pages that are evicted" }),
	.weight = 2, .fits = fits,
	.run = run,
};
