// SPDX-License-Identifier: MIT
/* KSM merges equal pages. A write to one must then leave its twins alone. */
#include "check/exact/model/daemons.h"
#include "check/exact/step/step.h"

enum {
	MERGE,
	ZEROES,
	UNDO,
};

static int check(struct model *model, const struct step *step, struct error *err)
{
	return ksm_check(model->exact, err);
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return !ram_backing(&model->ram, page)->shared && model_is_evictable(model, page);
}

/* To undo it fails for a page that may not be written, which then stays merged. */
static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	if (step->form->code == UNDO) {
		model_advise(model, chosen, MADV_UNMERGEABLE);
		return 0;
	}
	model->merged = true;
	if (model_advise(model, chosen, MADV_MERGEABLE))
		return error_sys(err, "MADV_MERGEABLE fails");
	return ksm_scan(model->exact, step->form->code == ZEROES, err);
}

const struct step_kind merge_step = {
	"merge",
	FORMS({ "", "KSM merges those of the pages that are equal", MERGE, .may_be_busy = true },
	      { "zeroes", "KSM merges the pages, and replaces empty ones with the zero page",
		ZEROES },
	      { "undo", "KSM gives each page a copy of its own again", UNDO }),
	.weight = 2,
	.moves = true,
	.check = check,
	.fits = fits,
	.run = run,
};
