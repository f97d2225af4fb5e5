// SPDX-License-Identifier: MIT
/* MADV_FREE lets reclaim drop a page, unless it is written again first. */
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return !model_store(model, page);
}

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	return STEP_ADVISE(model, span, MADV_FREE, err);
}

static void expect(struct model *model, const struct step *step, size_t page)
{
	model->pages[page].content.or_zero = true;
}

/* The kernel passes over a page that is on its way to an LRU list. */
static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	model->freed = true;
	lru_drain(model->exact);
	return step_apply(model, step, chosen, err);
}

const struct step_kind free_step = {
	"free",	     FORMS({ "", "the VMM lets the host drop the pages, with MADV_FREE" }),
	.weight = 3, .fits = fits,
	.act = act,  .expect = expect,
	.run = run,
};
