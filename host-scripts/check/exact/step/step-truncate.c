// SPDX-License-Identifier: MIT
/* The VMM cuts a shared file off before the first of the pages, and lets it grow again. */
#include "check/exact/model/access.h"
#include "check/exact/model/folios.h"
#include "check/exact/step/step.h"

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return ram_backing(&model->ram, page)->shared &&
	       model_store(model, page) != STORE_GUEST_MEMFD;
}

/* A large folio that cannot be split may stay mapped beyond the file's end. */
static int try_cut(struct model *model, const struct step *step, const bool *cut, struct error *err)
{
	auto_free enum access *before = model_array(model, enum access);
	auto_free bool *tried = model_array(model, bool);
	int result;

	for_each_chosen(page, model, cut) {
		tried[page] = step->pages[page] && (model_store(model, page) == STORE_HUGETLB ||
						    !folio_may_be_large(model, page));
		before[page] = model->pages[page].access;
		model->pages[page].access = MAY_NOT;
	}
	result = guest_try(model, tried, err);
	for_each_chosen(page, model, cut) {
		model->pages[page].access = before[page];
		model_expect_discarded(model, page);
	}
	return result;
}

static int truncate_at(struct model *model, const struct step *step, bool *chosen, size_t first,
		       struct error *err)
{
	const struct ram *ram = &model->ram;
	enum backing backing = ram_slot(ram, first)->backing;
	auto_free bool *cut = model_array(model, bool);
	off_t end = ram_file_offset(ram, first);
	int result;

	for_each_page(page, model) {
		if (ram_slot(ram, page)->backing != backing)
			continue;
		cut[page] = ram_file_offset(ram, page) >= end;
		chosen[page] = false;
	}
	if (ftruncate(ram->files[backing], end))
		return error_sys(err, "cannot truncate the guest's file");
	result = try_cut(model, step, cut, err);
	return ram_size_file(ram, backing, err) ?: result;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	for_each_chosen(page, model, chosen)
		if (truncate_at(model, step, chosen, page, err))
			return -1;
	return 0;
}

const struct step_kind truncate_step = {
	"truncate",
	FORMS({ "",
		"the VMM cuts the file off before the pages, the guest tries them, and it grows again" }),
	.weight = 2,
	.fits = fits,
	.run = run,
};
