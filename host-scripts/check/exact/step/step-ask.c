// SPDX-License-Identifier: MIT
/* The method of the step "clear" must find young exactly what the guest has touched since. */
#include "check/exact/aging/question.h"
#include "check/exact/step/step.h"

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	return question_ask(model, (const struct aging_method *)step->form, chosen, err);
}

const struct step_kind ask_step = {
	"ask",
	.method_words = " is asked which pages are young",
	.by_page = true,
	.run = run,
};
