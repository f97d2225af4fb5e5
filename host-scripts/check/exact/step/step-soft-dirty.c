// SPDX-License-Identifier: MIT
/* The VMM clears its soft-dirty bits, as a checkpoint does. The guest's next write must set one. */
#include "check/exact/step/step.h"
#include "common/file.h"

/* Where the bit exists, a page that has just been written has it. */
static int check(struct model *model, const struct step *step, struct error *err)
{
	volatile uint64_t written = 1;
	uint64_t entry;

	if (step->busy >= 0 && native_bare_arch.warns_of_soft_dirty && !model->pedantic)
		return error_set(err, STATUS_SKIP,
				 "KVM is known to warn if the guest runs meanwhile");
	if (pagemap_entries(&model->exact->pagemap, (uintptr_t)&written, 1, &entry, err))
		return -1;
	if (entry & PAGEMAP_SOFT_DIRTY)
		return 0;
	return error_set(err, STATUS_SKIP, "this kernel lacks CONFIG_MEM_SOFT_DIRTY");
}

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	return file_write(AT_FDCWD, "/proc/self/clear_refs", "4", err);
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	model->soft_dirty = true;
	return act(model, step, (struct span){}, err);
}

const struct step_kind soft_dirty_step = {
	"soft-dirty",	FORMS({ "", "the VMM clears all soft-dirty bits", .may_be_busy = true }),
	.weight = 2,	.no_pages = true,
	.check = check, .act = act,
	.run = run,
};
