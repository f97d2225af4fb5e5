// SPDX-License-Identifier: MIT
/* The VMM turns dirty logging on or off for the memslots of the pages, as a migration does. */
#include "check/exact/step/step.h"

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model->vm.addresses[model_slot(model, page)] &&
	       model_store(model, page) != STORE_GUEST_MEMFD;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	bool on = step->form->code;

	for_each_slot(slot, &model->ram) {
		if (!memchr(chosen + slot->first, true, slot->pages))
			continue;
		if (vm_set_slot(&model->vm, slot, model->vm.addresses[slot - model->ram.slots], on,
				err))
			return -1;
		for (size_t i = 0; !on && i < slot->pages; i++)
			model->pages[slot->first + i].unlogged = false;
	}
	return 0;
}

const struct step_kind log_step = {
	"log",
	FORMS({ "on", "the VMM turns dirty logging on", true, .may_be_busy = true },
	      { "off", "the VMM turns dirty logging off", false, .may_be_busy = true }),
	.weight = 3,
	.by_page = true,
	.fits = fits,
	.run = run,
};
