// SPDX-License-Identifier: MIT
/* The host collapses the page tables of the pages into THPs. KVM must follow to the new frames. */
#include "bare/linux-abi.h"
#include "check/exact/model/daemons.h"
#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"

static int check(struct model *model, const struct step *step, struct error *err)
{
	return exact_needs_any_thp(model->exact, err) ?:
		       step_check_advice(ABI_MADV_COLLAPSE, "MADV_COLLAPSE, from Linux 6.1 on",
					 err);
}

static size_t block(const struct model *model, const struct step *step)
{
	return thp_span();
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_swaps(model, page) && !ram_slot(&model->ram, page)->skew;
}

/*
 * It may lose to anything else, and that is no fault. The kernel gives up at the first page that it
 * must read from swap, so after a failure we fetch them all.
 */
static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	const struct ram *ram = &model->ram;

	folios_ask_for_thps(model, span, true);
	if (ram_advise(ram, span.first, span.count, ABI_MADV_COLLAPSE) && errno == EAGAIN &&
	    !ram_advise(ram, span.first, span.count, MADV_POPULATE_READ))
		ram_advise(ram, span.first, span.count, ABI_MADV_COLLAPSE);
	folios_ask_for_thps(model, span, false);
	return 0;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	if (step->form->code)
		return khugepaged_scan(model, chosen, err);
	model->made_large = true;
	/* It heeds no memory policy. With no page to go by, it takes the first node. */
	model->strayed |= model->exact->other_node >= 0;
	lru_drain(model->exact);
	return step_apply(model, step, chosen, err);
}

const struct step_kind collapse_step = {
	"collapse",
	FORMS({ "", "MADV_COLLAPSE makes THPs of the pages", .may_be_busy = true },
	      { "khugepaged", "khugepaged makes THPs of the pages", true, .may_be_busy = true }),
	.weight = 3,
	.moves = true,
	.check = check,
	.fits = fits,
	.block = block,
	.act = act,
	.run = run,
};
