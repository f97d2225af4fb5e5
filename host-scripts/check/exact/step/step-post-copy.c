// SPDX-License-Identifier: MIT
/* As in a post-copy migration, the guest's faults wait until the VMM has supplied the pages. */
#include "check/exact/model/access.h"
#include "check/exact/model/folios.h"
#include "check/exact/model/traps.h"
#include "check/exact/step/step.h"

static bool is_minor(const struct step *step)
{
	return step->form->code == UFFDIO_REGISTER_MODE_MINOR;
}

static int check(struct model *model, const struct step *step, struct error *err)
{
	return traps_check(is_minor(step) ? UFFD_FEATURE_MINOR_SHMEM : 0,
			   "minor faults in userfaultfd, which POWER lacks", err);
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return (is_minor(step) ? model_store(model, page) == STORE_SHMEM :
				 model_swaps(model, page)) &&
	       model_is_open(model, page) && !model_forbids(model, page, false);
}

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	if (traps_register(model, TRAP_NONE, span, step->form->code))
		return error_sys(err, "UFFDIO_REGISTER fails");
	return is_minor(step) ? STEP_ADVISE(model, span, MADV_DONTNEED, err) :
				ram_discard(&model->ram, span.first, span.count, err);
}

/* A large folio of shmem that cannot be split is filled with zeroes, and is then not missing. */
static void expect(struct model *model, const struct step *step, size_t page)
{
	struct content *content = &model->pages[page].content;

	if (!is_minor(step))
		*content =
			(struct content){ content->value, model_store(model, page) &&
								  folio_may_be_large(model, page) };
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	int result = step_apply(model, step, chosen, err) ?:
			     guest_access(model, chosen, PLAIN_READ, err);

	for_each_span(span, model, chosen)
		traps_unregister(model, TRAP_NONE, span);
	for_each_chosen(page, model, chosen)
		model->pages[page].content.or_zero = false;
	return result;
}

const struct step_kind post_copy_step = {
	"post-copy",
	FORMS({ "", "the pages go missing, and userfaultfd copies them in as the guest reads",
		UFFDIO_REGISTER_MODE_MISSING },
	      { "minor", "the pages are unmapped, and userfaultfd maps them as the guest reads",
		UFFDIO_REGISTER_MODE_MINOR }),
	.weight = 2,
	.check = check,
	.fits = fits,
	.act = act,
	.expect = expect,
	.run = run,
};
