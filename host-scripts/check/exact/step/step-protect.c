// SPDX-License-Identifier: MIT
/* mprotect(). The guest must lose exactly the access that the VMM does. */
#include "check/exact/step/step.h"

/* KVM takes the pages of a guest_memfd from the file. */
static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_store(model, page) != STORE_GUEST_MEMFD;
}

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	static const int protections[] = {
		[MAY_WRITE] = PROT_READ | PROT_WRITE, [MAY_READ] = PROT_READ, [MAY_NOT] = PROT_NONE
	};

	if (mprotect(model_address(model, span.first), model_size(model, span),
		     protections[step->form->code]))
		return error_sys(err, "mprotect() fails");
	return 0;
}

static void expect(struct model *model, const struct step *step, size_t page)
{
	model->pages[page].access = step->form->code;
}

const struct step_kind protect_step = {
	"protect",
	FORMS({ "read", "mprotect() makes the pages read-only", MAY_READ, .may_be_busy = true },
	      { "none", "mprotect() takes away all access", MAY_NOT, .may_be_busy = true },
	      { "write", "mprotect() makes the pages writable", MAY_WRITE, .may_be_busy = true }),
	.weight = 3,
	.fits = fits,
	.act = act,
	.expect = expect,
};
