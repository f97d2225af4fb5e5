// SPDX-License-Identifier: MIT
/* khugepaged, which collapses the small pages of a page table only if one of them is young. */
#include "check/exact/aging/method.h"
#include "check/exact/model/access.h"
#include "check/exact/model/daemons.h"
#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"
#include "driver/page-idle.h"

static int check(struct exact *exact, struct error *err)
{
	if (exact_needs_any_thp(exact, err))
		return -1;
	if (lru_can_walk(exact) || !page_idle_driver.check(exact->cgroup.path, err))
		return 0;
	return error_wrap(err, "it needs MGLRU's walk or page_idle to make pages old");
}

/* The pages of its page table, or none if khugepaged would not go by KVM's answer there. */
static struct span table_of(const struct model *model, size_t page)
{
	struct span table = model_block(model, page, thp_span());

	for (size_t other = table.first; other < table.first + table.count; other++)
		if (!model_is_open(model, other) || ram_slot(&model->ram, other)->huge ||
		    model->pages[other].content.or_zero)
			return (struct span){};
	return table;
}

static int make_old(struct model *model, struct error *err)
{
	auto_free uint64_t *frames = model_array(model, uint64_t);
	auto_close int bitmap = page_idle_driver.open();

	if (lru_can_walk(model->exact))
		return lru_new_generation(model->exact, err);
	for_each_page(page, model)
		frames[page] = model_frame(model, page);
	if (page_idle_mark(bitmap, frames, model->ram.pages))
		return error_sys(err, "cannot write to " PAGE_IDLE_BITMAP);
	return 0;
}

/* khugepaged also heeds two flags of the folio, which MADV_COLD clears. */
static int clear(struct model *model, bool *chosen, struct error *err)
{
	for_each_chosen(page, model, chosen)
		chosen[page] = table_of(model, page).count && !model->made_large &&
			       !model->strayed && !model->shared && !model->merged;
	if (make_old(model, err))
		return -1;
	lru_make_cold(model);
	return 0;
}

static int scan(struct model *model, const bool *chosen, bool *collapsed, struct error *err)
{
	auto_free bool *tables = model_array(model, bool);

	for_each_chosen(page, model, chosen) {
		struct span table = table_of(model, page);

		memset(tables + table.first, true, table.count);
	}
	if (khugepaged_scan(model, tables, err))
		return -1;
	for_each_chosen(page, model, chosen)
		if (folio_is_thp(model, page, &collapsed[page], err))
			return -1;
	return 0;
}

/* Returns how many of the pages that the guest has touched are not collapsed. */
static size_t list_missed(const struct model *model, const bool *chosen, const bool *collapsed,
			  bool *missed)
{
	for_each_chosen(page, model, chosen)
		missed[page] = !collapsed[page] && model->pages[page].touched & 1 << USER_RECLAIM;
	return model_count(model, missed);
}

/*
 * khugepaged asks again after it has had KVM unmap the pages, when the answer is gone. So the guest
 * reads once more, which faults only if that has happened. A collapse may also fail for many other
 * reasons, and it is KVM's fault only if the VMM's own access then helps.
 */
static int ask(struct model *model, bool *chosen, bool *young, struct error *err)
{
	auto_free bool *missed = model_array(model, bool), *later = model_array(model, bool);

	if (scan(model, chosen, young, err))
		return -1;
	if (!model->pedantic && list_missed(model, chosen, young, missed) &&
	    (guest_access(model, missed, PLAIN_READ, err) || scan(model, missed, young, err)))
		return -1;
	if (!list_missed(model, chosen, young, missed))
		return 0;
	for_each_chosen(page, model, missed)
		(void)*(volatile uint8_t *)model_address(model, page);
	if (scan(model, missed, later, err))
		return -1;
	for_each_chosen(page, model, missed)
		chosen[page] = later[page];
	return 0;
}

const struct aging_method khugepaged_method = {
	{ "khugepaged", "khugepaged", .gentle = true },
	USER_RECLAIM,
	REACH_TABLE,
	.stores = 1 << STORE_NONE,
	.small_only = true,
	.takes_pages = true,
	.check = check,
	.clear = clear,
	.ask = ask,
};
