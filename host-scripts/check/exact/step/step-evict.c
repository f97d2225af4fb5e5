// SPDX-License-Identifier: MIT
/* The host evicts pages. The guest's next access must fault, and bring back the last value. */
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"

#define TRIES 2

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_is_evictable(model, page);
}

/* Reclaim leaves a file's dirty pages to the flusher. */
static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	if (ram_slot(&model->ram, span.first)->backing == BACKING_FILE &&
	    fdatasync(model->ram.files[BACKING_FILE]))
		return error_sys(err, "cannot write the guest's file");
	return STEP_ADVISE(model, span, MADV_PAGEOUT, err);
}

/* It takes neither the zero page nor one that is mapped twice. */
static size_t count_left(const struct model *model, const bool *chosen)
{
	size_t left = 0;

	for_each_chosen(page, model, chosen)
		left += model_frame(model, page) && model->entries[page] & PAGEMAP_EXCLUSIVE;
	return left;
}

/* MADV_PAGEOUT passes over a page that is busy, so it may take more than one try. */
static int insist(struct model *model, const struct step *step, const bool *chosen,
		  struct error *err)
{
	uint64_t start = clock_ns();

	for (int tries = 1;; tries++) {
		if (step_apply(model, step, chosen, err) || model_look(model, err))
			return -1;
		if (!count_left(model, chosen) || model->busy >= 0 ||
		    (!model->strict && tries == TRIES))
			return 0;
		if (seconds_since(start) > model->exact->patience)
			break;
		sleep_ms(tries > 1 ? 10 : 0);
		if (lru_settle(model, chosen, err))
			return -1;
	}
	error_set(err, STATUS_INVALID, "MADV_PAGEOUT does not evict the guest's pages");
	return error_fix(err, "see that the host has free swap");
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	auto_free bool *mapped = model_array(model, bool);

	lru_drain(model->exact);
	if (model_look(model, err))
		return -1;
	for_each_chosen(page, model, chosen)
		mapped[page] = model_frame(model, page) && model->pages[page].content.value;
	if (insist(model, step, chosen, err))
		return -1;
	for_each_chosen(page, model, mapped) {
		model->pages[page].was_evicted |= !model_frame(model, page);
		model->tally[TALLY_EVICTED] += !model_frame(model, page);
	}
	return 0;
}

const struct step_kind evict_step = {
	"evict",
	FORMS({ "", "the host evicts the pages, with MADV_PAGEOUT", .may_be_busy = true }),
	.weight = 6,
	.fits = fits,
	.act = act,
	.run = run,
};
