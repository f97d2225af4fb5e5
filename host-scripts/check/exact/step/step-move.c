// SPDX-License-Identifier: MIT
/*
 * The VMM moves anonymous pages up within the guest's memory. The guest must find them there, and
 * zeroes where they were. A large folio may then lie across page tables and memslots.
 */
#include "check/exact/model/traps.h"
#include "check/exact/step/mremap.h"
#include "check/exact/step/step.h"

enum {
	MREMAP,
	USERFAULTFD,
};

static int check(struct model *model, const struct step *step, struct error *err)
{
	if (step->form->code == MREMAP)
		return 0;
	return traps_check(ABI_UFFD_FEATURE_MOVE, "UFFDIO_MOVE, from Linux 6.8 on", err);
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	size_t to = page + step->number;

	return to < model->ram.pages && !step->pages[to] && !model_store(model, page) &&
	       ram_run_length(&model->ram, page, step->number + 1) > step->number &&
	       model_is_open(model, page) && model_is_open(model, to);
}

static void expect_moved(struct model *model, struct span from, size_t distance)
{
	for (size_t page = from.first; page < from.first + from.count; page++) {
		model->tally[TALLY_MOVED] += !!model->pages[page].content.value;
		model->pages[page + distance].content = model->pages[page].content;
		model_expect_discarded(model, page);
	}
}

/* The new place gets the old one's VMA, with its flags. */
static int by_mremap(struct model *model, struct span from, size_t distance, struct error *err)
{
	if (mremap_all(model_address(model, from.first),
		       model_address(model, from.first + distance), model_size(model, from),
		       model->ram.page_size, MREMAP_DONTUNMAP))
		return error_sys(err, "mremap() fails");
	for (size_t page = from.first; page < from.first + from.count; page++) {
		struct page *source = &model->pages[page], *target = source + distance;

		target->marked = source->marked;
		target->moved_to = true;
		target->moved_from |= source->moved_from;
		source->moved_from = true;
	}
	expect_moved(model, from, distance);
	return 0;
}

/* It refuses a range that is in two VMAs, and stops at a page that is shared. That one stays. */
static void move_pieces(struct model *model, struct span from, size_t distance)
{
	for (size_t piece = from.count; from.count;) {
		struct abi_uffd_move move = { (uintptr_t)model_address(model,
								       from.first + distance),
					      (uintptr_t)model_address(model, from.first),
					      piece * model->ram.page_size, ABI_UFFD_MOVE_HOLES };
		size_t done;

		ioctl(traps_fd(TRAP_NONE), ABI_UFFD_MOVE, &move);
		done = MAX(move.moved, 0) / model->ram.page_size;
		expect_moved(model, (struct span){ from.first, done }, distance);
		if (!done && piece > 1) {
			piece /= 2;
			continue;
		}
		from.first += done ?: 1;
		from.count -= done ?: 1;
		piece = from.count;
	}
}

/* Only a new mapping frees the page table that would stand in the way of a THP. */
static int by_userfaultfd(struct model *model, struct span from, size_t distance, struct error *err)
{
	struct span to = { from.first + distance, from.count };

	if (ram_map_anew(&model->ram, to.first, to.count, err))
		return -1;
	for (size_t page = to.first; page < to.first + to.count; page++)
		model_expect_remapped(model, page);
	if (traps_register(model, TRAP_NONE, to, UFFDIO_REGISTER_MODE_MISSING))
		return error_sys(err, "UFFDIO_REGISTER fails");
	move_pieces(model, from, distance);
	return traps_unregister(model, TRAP_NONE, to) ? error_sys(err, "UFFDIO_UNREGISTER fails") :
							0;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	for_each_span(span, model, chosen) {
		model->made_large |= ram_slot(&model->ram, span.first)->huge ||
				     ram_slot(&model->ram, span.first + span.count - 1)->huge;
		if ((step->form->code == MREMAP ? by_mremap : by_userfaultfd)(model, span,
									      step->number, err))
			return -1;
	}
	return 0;
}

const struct step_kind move_step = {
	"move",
	FORMS({ "", "mremap() moves the pages up by so many", MREMAP },
	      { "userfaultfd", "UFFDIO_MOVE moves the pages up by so many", USERFAULTFD }),
	.number = A_COUNT,
	.weight = 3,
	.check = check,
	.fits = fits,
	.run = run,
};
