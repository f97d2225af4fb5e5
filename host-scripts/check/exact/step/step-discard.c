// SPDX-License-Identifier: MIT
/* The VMM gives pages back, as for a balloon. They must then read as zero, and no others. */
#include "check/exact/step/step.h"

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	return ram_discard(&model->ram, span.first, span.count, err);
}

static void expect(struct model *model, const struct step *step, size_t page)
{
	model->tally[TALLY_DISCARDED] += !!model->pages[page].content.value;
	model_expect_discarded(model, page);
}

const struct step_kind discard_step = {
	"discard",
	FORMS({ "", "the VMM discards the pages with MADV_DONTNEED or MADV_REMOVE",
		.may_be_busy = true }),
	.weight = 4,
	.discards = true,
	.act = act,
	.expect = expect,
};
