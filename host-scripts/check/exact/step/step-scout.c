// SPDX-License-Identifier: MIT
/*
 * If look-around never asked KVM, rmap would make up for it in the step "ask". So here reclaim
 * meets only one page of each VMA and memslot, a scout, whose generation is older. That must use up
 * its neighbours' accessed bits, so that the next scan finds those old. The number chooses the
 * scouts.
 */
#include "check/exact/aging/mglru.h"
#include "check/exact/aging/question.h"
#include "check/exact/model/access.h"
#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"

/* Look-around covers up to 64 pages, but never more than one VMA. */
#define NEIGHBOURHOOD 16

static int check(struct model *model, const struct step *step, struct error *err)
{
	return question_prepare(model->exact, &look_around_method, err);
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_swaps(model, page) && model_is_open(model, page) &&
	       !model_forbids(model, page, true) && !folio_may_be_large(model, page);
}

static void choose_scouts(const struct model *model, const bool *chosen, size_t turn, bool *scouts,
			  bool *others)
{
	for (size_t first = 0, end; first < model->ram.pages; first = end) {
		const struct slot *slot = ram_slot(&model->ram, first);
		size_t group = mglru_group_of(model, first, NEIGHBOURHOOD);

		end = first + 1;
		if (!chosen[first])
			continue;
		while (end < slot->first + slot->pages && chosen[end] &&
		       mglru_group_of(model, end, NEIGHBOURHOOD) == group)
			end++;
		memset(others + first, true, end - first);
		scouts[first + turn % (end - first)] = true;
		others[first + turn % (end - first)] = false;
	}
}

static int write_pages(struct model *model, const bool *chosen, bool by_vmm, struct error *err)
{
	for_each_chosen(page, model, chosen)
		if (by_vmm)
			vmm_write(model, page);
	if (!by_vmm && guest_access(model, chosen, PLAIN_WRITE, err))
		return -1;
	return lru_settle(model, chosen, err);
}

static int scout(struct model *model, const bool *chosen, size_t turn, bool by_vmm,
		 struct wrong_pages *wrong, struct error *err)
{
	auto_free bool *scouts = model_array(model, bool), *others = model_array(model, bool);
	const struct exact *exact = model->exact;

	choose_scouts(model, chosen, turn, scouts, others);
	for_each_span(span, model, chosen)
		if (ram_discard(&model->ram, span.first, span.count, err))
			return -1;
	for_each_chosen(page, model, chosen)
		model_expect_discarded(model, page);
	if (write_pages(model, scouts, by_vmm, err) || mglru_advance(exact, MAX_GENERATIONS, err) ||
	    write_pages(model, others, by_vmm, err) ||
	    mglru_evict(exact, MAX_GENERATIONS - 1, err) || mglru_scan_once(model, err) ||
	    model_look(model, err))
		return -1;
	for_each_chosen(page, model, others) {
		if (model_frame(model, page))
			wrong_add(wrong, &model->ram, page, "is still young");
		else
			model->tally[TALLY_ANSWERS] += !by_vmm;
	}
	return 0;
}

/* A kernel need not look around at all. It must treat the guest's accesses like the VMM's. */
static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	struct wrong_pages wrong = {}, control = {};

	mglru_cut_into_vmas(model, chosen, NEIGHBOURHOOD);
	if (scout(model, chosen, step->number, false, &wrong, err) ||
	    (wrong.count && scout(model, chosen, step->number, true, &control, err)))
		return -1;
	if (!control.count)
		return wrong_check(&wrong, err, "the neighbours of a young page are not aged");
	exact_note(
		model->exact,
		"look-around leaves the host's own neighbouring pages young too, so it is not required to age the guest's");
	text_free(&wrong.lines);
	text_free(&control.lines);
	return 0;
}

const struct step_kind scout_step = {
	"scout",
	FORMS({ "", "reclaim meets one new page in 16, and must look around at the others",
		.by_hand = true }),
	.number = A_COUNT,
	.check = check,
	.fits = fits,
	.run = run,
};
