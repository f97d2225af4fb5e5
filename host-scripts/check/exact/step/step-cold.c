// SPDX-License-Identifier: MIT
/* MADV_COLD makes the host's own entries old, and splits a large folio that it meets in part. */
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_is_evictable(model, page);
}

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	return STEP_ADVISE(model, span, MADV_COLD, err);
}

/* A folio in a batch has one reference too many to be split. */
static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	lru_drain(model->exact);
	return step_apply(model, step, chosen, err);
}

const struct step_kind cold_step = {
	"cold",
	FORMS({ "", "MADV_COLD deactivates the pages, and splits a folio that it meets in part",
		.may_be_busy = true }),
	.weight = 3,
	.fits = fits,
	.act = act,
	.run = run,
};
