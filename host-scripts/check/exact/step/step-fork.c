// SPDX-License-Identifier: MIT
/* The VMM forks. Its child must keep the private pages as they were, whatever the guest writes. */
#include "check/exact/model/guest.h"
#include "check/exact/step/step.h"
#include "common/process.h"

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	pid_t last = model->child;

	if (step->form->code && !last)
		return error_set(err, STATUS_SKIP, NO_FIT "there is no child");
	guest_end_child(model);
	if (step->form->code)
		return 0;
	model->child = process_fork(false);
	if (!model->child)
		for (;;)
			pause();
	if (model->child < 0)
		return error_sys(err, "cannot fork");
	model->shared = true;
	for_each_page(page, model) {
		model->pages[page].in_child = model->pages[page].content;
		model->pages[page].child_access = model->pages[page].access;
	}
	return 0;
}

const struct step_kind fork_step = {
	"fork",
	FORMS({ "", "the VMM forks a child, in place of any earlier one", .may_be_busy = true },
	      { "exit", "the VMM's child exits", true }),
	.weight = 3,
	.no_pages = true,
	.run = run,
};
