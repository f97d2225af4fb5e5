// SPDX-License-Identifier: MIT
/* The guest makes pages equal, so that KSM can merge them. */
#include "check/exact/model/access.h"
#include "check/exact/step/step.h"

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	size_t first = (bool *)memchr(chosen, true, model->ram.pages) - chosen;
	uint64_t value = step->form->code ? 0 : ram_next_value(&model->ram, first);
	struct way way = PLAIN_WRITE;

	way.value = &value;
	return guest_access(model, chosen, way, err);
}

const struct step_kind fill_step = {
	"fill",
	FORMS({ "", "the guest writes the same value to each page", false, true },
	      { "zeroes", "the guest writes zeroes", true, true }),
	.weight = 2,
	.by_page = true,
	.run = run,
};
