// SPDX-License-Identifier: MIT
/*
 * The VMM gives the pages a VMA of their own for a moment. That splits a PMD at either end, and not
 * its folio, and ends the sharing of hugetlb's page tables. KVM must then map nothing larger than
 * the host does.
 */
#include "check/exact/model/folios.h"
#include "check/exact/step/step.h"

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	return STEP_ADVISE(model, span, MADV_RANDOM, err) ?:
		       STEP_ADVISE(model, span, MADV_NORMAL, err);
}

static uint64_t count_huge_entries(const struct model *model)
{
	return exact_count_entries(model->exact, getpid(), model->vm.board.vm,
				   native_bare_arch.huge_entries);
}

/* If to take that one page from KVM costs it a huge entry, it still had one. */
static void judge(const struct model *model, size_t page, struct wrong_pages *wrong)
{
	uint8_t *address = model_address(model, page);
	uint64_t before = count_huge_entries(model);

	if (!before || !model_swaps(model, page) || !model_is_open(model, page) ||
	    model->busy >= 0 || !((uintptr_t)address % huge_page_size()))
		return;
	model_invalidate(model, page, model->ram.page_size);
	if (count_huge_entries(model) < before)
		wrong_add(wrong, &model->ram, page, "is still part of a huge entry");
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	struct wrong_pages wrong = {};

	if (step_apply(model, step, chosen, err))
		return -1;
	for_each_span(span, model, chosen)
		judge(model, span.first, &wrong);
	return wrong_check(&wrong, err, "KVM maps huge what the host has split");
}

const struct step_kind split_step = {
	"split",
	FORMS({ "", "the VMM splits the VMA around the pages, and so any PMD",
		.may_be_busy = true }),
	.weight = 2,
	.act = act,
	.run = run,
};
