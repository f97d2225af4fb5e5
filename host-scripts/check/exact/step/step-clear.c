// SPDX-License-Identifier: MIT
/* An aging method makes pages old, for the step "ask". For reclaim's, the guest reads first. */
#include "check/exact/aging/question.h"
#include "check/exact/step/step.h"

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	return question_open(model, (const struct aging_method *)step->form, chosen, err);
}

const struct step_kind clear_step = {
	"clear", .method_words = " makes the pages old", .weight = 8, .by_page = true, .run = run,
};
