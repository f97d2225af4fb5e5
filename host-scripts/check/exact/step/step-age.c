// SPDX-License-Identifier: MIT
/* The host ages or reclaims the guest's pages, with no question asked. No value may change. */
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	return step->form->code ? lru_reclaim(model->exact, 1, err) : lru_age(model->exact, err);
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	lru_drain(model->exact);
	return act(model, step, (struct span){}, err);
}

const struct step_kind age_step = {
	"age",
	FORMS({ "", "the host ages all pages, by MGLRU's walk or else by reclaim",
		.may_be_busy = true },
	      { "reclaim", "memory.reclaim takes a batch of pages", true, .may_be_busy = true }),
	.weight = 3,
	.no_pages = true,
	.act = act,
	.run = run,
};
