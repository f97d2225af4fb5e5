// SPDX-License-Identifier: MIT
/*
 * The host takes a page out of use, as after a memory error. With its content lost, the guest must
 * be refused it; after a corrected error, it must find its value in another. Only a reboot gives
 * the page back.
 */
#include "bare/linux-abi.h"
#include "check/exact/model/access.h"
#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"

#define MOST_BYTES (64 * MIB)

static uint64_t bytes_lost;

static int check(struct model *model, const struct step *step, struct error *err)
{
	if (exact_needs_own_host(model->exact, "the host loses those pages until it reboots", err))
		return -1;
	if (access("/proc/sys/vm/memory_failure_recovery", F_OK))
		return error_set(err, STATUS_SKIP, "this kernel lacks CONFIG_MEMORY_FAILURE");
	if (bytes_lost >= MOST_BYTES)
		return error_set(err, STATUS_SKIP, "the host has lost %s to it already",
				 format_size(MOST_BYTES).s);
	return 0;
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	const struct backing_kind *kind = ram_backing(&model->ram, page);

	return !kind->shared && kind->store != STORE_DISK && !model->child &&
	       model_is_open(model, page) && !model_forbids(model, page, true);
}

/* A THP that cannot be split would be the end of the process. */
static int make_own(struct model *model, const bool *one, size_t page, struct error *err)
{
	struct folio folio = {};

	if (guest_access(model, one, PLAIN_WRITE, err) || lru_settle(model, one, err) ||
	    folio_find(model, page, model_frame(model, page), &folio, err))
		return -1;
	if (folio.pages > 1 && !model_store(model, page))
		return error_set(err, STATUS_SKIP,
				 NO_FIT "its first page is part of a large folio");
	bytes_lost += folio.pages * model->ram.page_size;
	return 0;
}

static int lose(struct model *model, const bool *one, struct span span, struct error *err)
{
	int result;

	/* The kernel signals the caller too. */
	vcpu_expect_poison();
	if (ram_advise(&model->ram, span.first, 1, MADV_HWPOISON)) {
		result = error_sys_as(err, STATUS_INVALID, "MADV_HWPOISON fails");
	} else {
		for (size_t i = 0; i < span.count; i++)
			model->pages[span.first + i].access = MAY_NOT;
		vcpu_expect_poison();
		result = guest_try(model, one, err);
	}
	for (size_t i = 0; i < span.count; i++)
		model_expect_remapped(model, span.first + i);
	return ram_map_anew(&model->ram, span.first, span.count, err) ?: result;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	size_t first = (bool *)memchr(chosen, true, model->ram.pages) - chosen, page = first;
	auto_free bool *one = model_array(model, bool);

	while (!step->pages[page])
		page++;
	one[page] = true;
	if (make_own(model, one, page, err))
		return -1;
	if (!step->form->code)
		return lose(model, one,
			    (struct span){ first, model_store(model, page) ? thp_span() : 1 }, err);
	if (ram_advise(&model->ram, page, 1, ABI_MADV_SOFT_OFFLINE))
		return error_sys_as(err, STATUS_INVALID, "MADV_SOFT_OFFLINE fails");
	return 0;
}

const struct step_kind poison_step = {
	"poison",
	FORMS({ "",
		"the guest writes the first page, MADV_HWPOISON destroys it, and the guest tries it" },
	      { "soft", "the guest writes the first page, and MADV_SOFT_OFFLINE replaces it",
		true }),
	.weight = 1,
	.check = check,
	.fits = fits,
	.run = run,
};
