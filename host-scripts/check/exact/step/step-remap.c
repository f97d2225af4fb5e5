// SPDX-License-Identifier: MIT
/* mremap() takes the pages away, so that the guest must be refused them, and brings them back. */
#include "check/exact/model/access.h"
#include "check/exact/step/mremap.h"
#include "check/exact/step/step.h"

/* It would end userfaultfd's watch, and some kernels then leave the pages marked. */
static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_store(model, page) != STORE_GUEST_MEMFD && !model->pages[page].trap &&
	       !ram_backing(&model->ram, page)->vma_size;
}

static int shift(struct model *model, const bool *chosen, bool away, struct error *err)
{
	for_each_span(span, model, chosen) {
		uint8_t *home = model_address(model, span.first);
		uint8_t *spare = model->spare + (home - model->ram.start);
		size_t size = model_size(model, span);
		size_t grain = model_grain(model, span.first);

		if (mremap_all(away ? home : spare, away ? spare : home, size, grain, 0) ||
		    (!away && ram_reserve_again(spare, size)))
			return error_sys(err, "mremap() fails");
	}
	return 0;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	auto_free enum access *before = model_array(model, enum access);
	auto_free bool *named = model_array(model, bool);
	int result;

	model->spare = model->spare ?: ram_reserve(&model->ram, err);
	if (!model->spare || shift(model, chosen, true, err))
		return -1;
	for_each_chosen(page, model, chosen) {
		named[page] = step->pages[page];
		before[page] = model->pages[page].access;
		model->pages[page].access = MAY_NOT;
	}
	result = guest_try(model, named, err);
	for_each_chosen(page, model, chosen)
		model->pages[page].access = before[page];
	return shift(model, chosen, false, err) ?: result;
}

const struct step_kind remap_step = {
	"remap",
	FORMS({ "", "mremap() moves the pages away, the guest tries them, and they move back" }),
	.weight = 2,
	.fits = fits,
	.run = run,
};
