// SPDX-License-Identifier: MIT
/* The host takes pages away for good. The guest must be refused them, and then gets new ones. */
#include "check/exact/model/access.h"
#include "check/exact/model/traps.h"
#include "check/exact/step/step.h"

enum {
	MUNMAP,
	MMAP,
	GUARD,
	UFFD_POISON,
};

static int check(struct model *model, const struct step *step, struct error *err)
{
	if (step->form->code == GUARD)
		return step_check_advice(ABI_MADV_GUARD_INSTALL, "Linux 6.13 or later", err);
	if (step->form->code == UFFD_POISON)
		return traps_check(ABI_UFFD_FEATURE_POISON, "Linux 6.6 or later", err);
	return 0;
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	if (step->form->code >= GUARD)
		return !model_store(model, page) && !model->pages[page].trap;
	return model_store(model, page) != STORE_GUEST_MEMFD &&
	       !ram_backing(&model->ram, page)->vma_size;
}

static int poison(const struct model *model, struct span span)
{
	return ram_advise(&model->ram, span.first, span.count, MADV_DONTNEED) ||
	       traps_register(model, TRAP_NONE, span, UFFDIO_REGISTER_MODE_MISSING) ||
	       ioctl(traps_fd(TRAP_NONE), ABI_UFFD_POISON,
		     &(struct abi_uffd_poison){ traps_range(model, span) });
}

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	switch (step->form->code) {
	case MUNMAP:
		return munmap(model_address(model, span.first), model_size(model, span)) ?
			       error_sys(err, "munmap() fails") :
			       0;
	case GUARD:
		return STEP_ADVISE(model, span, ABI_MADV_GUARD_INSTALL, err);
	case UFFD_POISON:
		return poison(model, span) ?
			       error_sys_as(err, STATUS_INVALID, "UFFDIO_POISON fails") :
			       0;
	default:
		return 0;
	}
}

static void expect(struct model *model, const struct step *step, size_t page)
{
	model->pages[page].access = MAY_NOT;
}

/* Of hugetlb, the guest tries the pages that were named, which it is likely to have had. */
static int try_pages(struct model *model, const struct step *step, const bool *chosen,
		     struct error *err)
{
	auto_free bool *named = model_array(model, bool);

	for_each_chosen(page, model, chosen)
		named[page] = step->pages[page];
	vcpu_expect_poison();
	return guest_try(model, named, err);
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	int result = step_apply(model, step, chosen, err);

	if (!result && step->form->code != MMAP)
		result = try_pages(model, step, chosen, err);
	for_each_span(span, model, chosen)
		if (ram_map_anew(&model->ram, span.first, span.count, err))
			return -1;
	for_each_chosen(page, model, chosen)
		model_expect_remapped(model, page);
	return result;
}

const struct step_kind unmap_step = {
	"unmap",
	FORMS({ "", "the VMM unmaps the pages, the guest tries them, and the VMM maps them anew",
		MUNMAP },
	      { "mmap", "the VMM maps new memory over the pages", MMAP },
	      { "guard", "the VMM makes them guard pages, the guest tries them, and gets new ones",
		GUARD },
	      { "userfaultfd",
		"UFFDIO_POISON marks the pages, the guest tries them, and gets new ones",
		UFFD_POISON }),
	.weight = 3,
	.check = check,
	.fits = fits,
	.act = act,
	.expect = expect,
	.run = run,
};
