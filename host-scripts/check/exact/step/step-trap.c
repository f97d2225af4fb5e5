// SPDX-License-Identifier: MIT
/* userfaultfd protects pages, as for a snapshot. The guest's next access must go through it. */
#include "check/exact/model/traps.h"
#include "check/exact/step/step.h"

/* The other codes are those of enum trap. */
#define SCAN (TRAP_ASYNC + 1)
#define REGIONS 4

static enum trap trap_of(const struct step *step)
{
	return step->form->code == SCAN ? TRAP_ASYNC : step->form->code;
}

static int check(struct model *model, const struct step *step, struct error *err)
{
	switch (trap_of(step)) {
	case TRAP_WRITE:
		return traps_check(UFFD_FEATURE_PAGEFAULT_FLAG_WP,
				   "write protection in userfaultfd, which POWER lacks", err);
	case TRAP_ACCESS:
		return traps_check(ABI_UFFD_FEATURE_RWP, "CONFIG_USERFAULTFD_RWP", err);
	case TRAP_ASYNC:
		return traps_check(ABI_UFFD_FEATURE_WP_ASYNC,
				   "UFFD_FEATURE_WP_ASYNC, from Linux 6.7 on, which POWER lacks",
				   err);
	default:
		return 0;
	}
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	enum store store = model_store(model, page);

	if (!trap_of(step))
		return model->pages[page].trap;
	if (trap_of(step) == TRAP_ACCESS && model->pages[page].access == MAY_NOT)
		return false;
	if (store == STORE_DISK)
		return trap_of(step) == TRAP_ASYNC;
	return store != STORE_GUEST_MEMFD &&
	       (!store || traps_have(UFFD_FEATURE_WP_HUGETLBFS_SHMEM));
}

/* With so few regions, the kernel must be asked several times. It also gets an empty range. */
static int scan(const struct model *model, struct uffdio_range range)
{
	struct abi_scanned_region regions[REGIONS];
	struct abi_pagemap_scan order = { sizeof(order),
					  ABI_SCAN_PROTECT,
					  range.start,
					  range.start + range.len,
					  .regions = (uintptr_t)regions,
					  .region_count = REGIONS,
					  .required = ABI_PAGE_IS_WRITTEN,
					  .returned = ABI_PAGE_IS_WRITTEN };

	for (;; order.start = order.walk_end) {
		if (ioctl(model->exact->pagemap.entries, ABI_PAGEMAP_SCAN, &order) < 0)
			return -1;
		if (order.start == order.end || order.walk_end <= order.start)
			return 0;
	}
}

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	enum trap trap = trap_of(step);
	struct uffdio_writeprotect order = { traps_range(model, span),
					     UFFDIO_WRITEPROTECT_MODE_WP };

	if (!trap)
		return 0;
	if (traps_register(model, trap, span,
			   trap == TRAP_ACCESS ? ABI_UFFD_REGISTER_RWP : UFFDIO_REGISTER_MODE_WP))
		return error_sys(err, "UFFDIO_REGISTER fails");
	if (step->form->code == SCAN)
		return scan(model, order.range) ? error_sys(err, "PAGEMAP_SCAN fails") : 0;
	if (ioctl(traps_fd(trap), trap == TRAP_ACCESS ? ABI_UFFD_RWPROTECT : UFFDIO_WRITEPROTECT,
		  &order))
		return error_sys(err, "userfaultfd does not protect the pages");
	return 0;
}

static void expect(struct model *model, const struct step *step, size_t page)
{
	model->pages[page].trap = trap_of(step);
}

static int release(struct model *model, const bool *chosen, enum trap trap, struct error *err)
{
	auto_free bool *held = model_array(model, bool);

	for_each_chosen(page, model, chosen)
		held[page] = model->pages[page].trap == trap;
	for_each_span(span, model, held)
		if (traps_unregister(model, trap, span))
			return error_sys(err, "UFFDIO_UNREGISTER fails");
	return 0;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	for (enum trap other = TRAP_WRITE; other <= TRAP_ASYNC; other++)
		if (other != trap_of(step) && release(model, chosen, other, err))
			return -1;
	return step_apply(model, step, chosen, err);
}

const struct step_kind trap_step = {
	"trap",
	FORMS({ "write", "userfaultfd write-protects the pages", TRAP_WRITE, .may_be_busy = true },
	      { "access", "userfaultfd protects the pages against any access", TRAP_ACCESS,
		.may_be_busy = true },
	      { "async", "userfaultfd write-protects the pages, and the kernel serves the faults",
		TRAP_ASYNC, .may_be_busy = true },
	      { "scan", "PAGEMAP_SCAN write-protects those of the pages that were written", SCAN,
		.may_be_busy = true },
	      { "off", "userfaultfd lets go of the pages", TRAP_NONE }),
	.weight = 4,
	.check = check,
	.fits = fits,
	.act = act,
	.expect = expect,
	.run = run,
};
