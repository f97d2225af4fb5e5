// SPDX-License-Identifier: MIT
/*
 * An eviction has only started the writes. This has reclaim free the evicted pages, so that they
 * must be read from the disk. It fails if something still holds a reference to one.
 */
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"

/* For a private mapping, mincore() tells of the file's page, and a child may be using any. */
static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_is_evictable(model, page) && !model->child &&
	       ram_slot(&model->ram, page)->backing != BACKING_PRIVATE_FILE;
}

static int count_cached(const struct model *model, const bool *chosen, size_t *count,
			struct error *err)
{
	auto_free unsigned char *cached = model_array(model, unsigned char);

	*count = 0;
	for_each_slot(slot, &model->ram)
		if (mincore(model_address(model, slot->first), slot->pages * model->ram.page_size,
			    cached + slot->first))
			return error_sys(err, "mincore() fails");
	for_each_chosen(page, model, chosen)
		*count += cached[page] & 1;
	return 0;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	struct exact *exact = model->exact;
	size_t left;

	if (model_look(model, err))
		return -1;
	/* mincore() takes userfaultfd's marker for a page. */
	for_each_chosen(page, model, chosen)
		chosen[page] = !model_frame(model, page) && !model->pages[page].trap;
	for (uint64_t start = clock_ns(); seconds_since(start) < exact->patience; sleep_ms(2)) {
		if (model->ram.files[BACKING_FILE] >= 0)
			fdatasync(model->ram.files[BACKING_FILE]);
		if (count_cached(model, chosen, &left, err))
			return -1;
		if (!left)
			return 0;
		lru_drain(exact);
		if (lru_reclaim(exact, left, err))
			return -1;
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
