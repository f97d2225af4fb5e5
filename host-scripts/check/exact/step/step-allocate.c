// SPDX-License-Identifier: MIT
/*
 * The host replaces the pages with new folios of one size, full of zeroes. The advice is taken back
 * at once, or khugepaged would mend what later steps take apart.
 */
#include "check/exact/model/folios.h"
#include "check/exact/step/folio-sizes.h"
#include "check/exact/step/step.h"

static int check(struct model *model, const struct step *step, struct error *err)
{
	return folio_size_check(model->exact, STORE_DISK, step->number, err);
}

static size_t block(const struct model *model, const struct step *step)
{
	return step->number / model->ram.page_size;
}

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return model_is_evictable(model, page) &&
	       ram_slot(&model->ram, page)->backing != BACKING_PRIVATE_FILE;
}

/* A file system makes a folio as large as the write. */
static int write_zeroes(const struct model *model, struct span span, uint64_t size,
			struct error *err)
{
	auto_free uint8_t *zeroes = xcalloc(1, size);

	for (uint64_t at = 0; at < model_size(model, span); at += size)
		if (pwrite(model->ram.files[BACKING_FILE], zeroes, size,
			   ram_file_offset(&model->ram, span.first) + (off_t)at) != (ssize_t)size)
			return error_sys(err, "cannot write to the guest's file");
	ram_advise(&model->ram, span.first, span.count, MADV_POPULATE_READ);
	return 0;
}

static int fault_in(struct model *model, struct span span, uint64_t size, struct error *err)
{
	enum store store = model_store(model, span.first);
	int result = folio_size_set(model->exact, store, size, err);

	folios_ask_for_thps(model, span, true);
	for (uint64_t at = 0; !result && at < model_size(model, span); at += size)
		((volatile uint8_t *)model_address(model, span.first))[at] = 0;
	folios_ask_for_thps(model, span, false);
	folio_size_unset(model->exact, store, size);
	return result;
}

/* Only a new mapping frees the page table that would stand in the way of a THP. */
static int allocate(struct model *model, struct span span, uint64_t size, struct error *err)
{
	if (ram_map_anew(&model->ram, span.first, span.count, err) ||
	    (model_store(model, span.first) &&
	     ram_discard(&model->ram, span.first, span.count, err)))
		return -1;
	for (size_t page = span.first; page < span.first + span.count; page++) {
		model_expect_remapped(model, page);
		model_expect_discarded(model, page);
	}
	return (model_swaps(model, span.first) ? fault_in(model, span, size, err) :
						 write_zeroes(model, span, size, err));
}

static int check_sizes(struct model *model, const bool *chosen, size_t pages, struct error *err)
{
	if (model_look(model, err))
		return -1;
	for_each_span(span, model, chosen) {
		for (size_t page = span.first; page < span.first + span.count; page += pages) {
			struct folio folio = {};

			if (folio_find(model, page, model_frame(model, page), &folio, err))
				return -1;
			if (folio.pages >= pages)
				continue;
			if (!model_swaps(model, page))
				return error_set(err, STATUS_SKIP,
						 "this file system has no large folios");
			error_set(err, STATUS_INVALID, "the host gives no folio of %s in %s",
				  format_size(pages * model->ram.page_size).s,
				  ram_backing(&model->ram, page)->words);
			return error_fix(err, "it may be short of free memory");
		}
	}
	return 0;
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	model->made_large = true;
	for_each_span(span, model, chosen)
		if (folio_size_check(model->exact, model_store(model, span.first), step->number,
				     err) ||
		    allocate(model, span, step->number, err))
			return -1;
	return model->strict ? check_sizes(model, chosen, block(model, step), err) : 0;
}

const struct step_kind allocate_step = {
	"allocate",	  FORMS({ "", "the host gives them new, empty folios of that size" }),
	.number = A_SIZE, .weight = 4,
	.check = check,	  .fits = fits,
	.block = block,	  .run = run,
};
