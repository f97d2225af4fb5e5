// SPDX-License-Identifier: MIT
/*
 * DAMON, which tests an accessed bit without clearing it: at a process's addresses, at physical
 * ones, and in the filter "young" of a scheme. Each page is a region of its own.
 */
#include "check/exact/aging/damon-sample.h"
#include "check/exact/aging/method.h"
#include "check/exact/model/folios.h"

static uint64_t address_of(const struct model *model, size_t page, bool physical)
{
	return physical ? model_frame(model, page) * model->ram.page_size :
			  (uintptr_t)model_address(model, page);
}

static int compare_addresses(const void *a, const void *b)
{
	uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;

	return (left > right) - (left < right);
}

/* Some kernels give a region the answer of the last, if that had a large folio near it. */
static int begin(struct model *model, bool *chosen, struct damon_order *order, struct error *err)
{
	uint64_t last = 0, last_size = 1;
	struct folio folio = {};

	for_each_chosen(page, model, chosen) {
		uint64_t address = address_of(model, page, order->physical);

		chosen[page] = order->count < DAMON_MOST_PAGES &&
			       (order->physical || address / last_size != last / last_size);
		if (!chosen[page])
			continue;
		if (folio_find(model, page, model_frame(model, page), &folio, err))
			return -1;
		order->addresses[order->count++] = last = address;
		last_size = folio.pages * model->ram.page_size;
	}
	qsort(order->addresses, order->count, sizeof(*order->addresses), compare_addresses);
	return damon_begin(model->exact, order, err);
}

static int read_answers(struct model *model, bool *chosen, bool *young, bool physical,
			struct error *err)
{
	if (damon_end(err))
		return -1;
	for_each_chosen(page, model, chosen) {
		int answer = damon_answer(address_of(model, page, physical));

		chosen[page] = answer >= 0;
		young[page] = answer > 0;
	}
	return 0;
}

static void abandon(struct model *model)
{
	struct error reported_by_launcher;

	damon_end(&reported_by_launcher);
}

static int clear_virtual(struct model *model, bool *chosen, struct error *err)
{
	return begin(model, chosen, &(struct damon_order){}, err);
}

static int ask_virtual(struct model *model, bool *chosen, bool *young, struct error *err)
{
	return read_answers(model, chosen, young, false, err);
}

static int clear_physical(struct model *model, bool *chosen, struct error *err)
{
	return begin(model, chosen, &(struct damon_order){ .physical = true }, err);
}

static int ask_physical(struct model *model, bool *chosen, bool *young, struct error *err)
{
	return read_answers(model, chosen, young, true, err);
}

static int check_filter(struct exact *exact, struct error *err)
{
	return exact_needs_other_node(exact, err) ?: damon_check(exact, err);
}

static int clear_filter(struct model *model, bool *chosen, struct error *err)
{
	return begin(model, chosen, &(struct damon_order){ .migrates = true }, err);
}

/* What has not moved is young. What has is brought back, for the next question. */
static int ask_filter(struct model *model, bool *chosen, bool *young, struct error *err)
{
	auto_free bool *aged = model_array(model, bool);

	model->strayed = model->young_flags = true;
	if (damon_end(err))
		return -1;
	for_each_page(page, model) {
		aged[page] = model->pages[page].aged & 1 << USER_DAMON;
		young[page] = chosen[page] && page_node(model, page) != model->exact->other_node;
	}
	for_each_span(span, model, aged)
		pages_move(model, span, (int)model->exact->target.node);
	return 0;
}

/* Its scheme moves pages even now. */
static void abandon_filter(struct model *model)
{
	abandon(model);
	model->strayed = true;
	model_forget_mappings(model);
	for_each_page(page, model)
		model->pages[page].unsure = model->pages[page].touched = ALL_USERS;
}

const struct aging_method damon_method = {
	{ "damon", "DAMON", .gentle = true },
	USER_DAMON,
	REACH_PAGE,
	.stores = LRU_STORES | 1 << STORE_HUGETLB,
	.tells_others = true,
	.check = damon_check,
	.clear = clear_virtual,
	.ask = ask_virtual,
	.abandon = abandon,
};

const struct aging_method damon_physical_method = {
	{ "damon-paddr", "DAMON on physical addresses", .gentle = true },
	USER_DAMON,
	REACH_HEAD,
	.stores = LRU_STORES,
	.tells_others = true,
	.check = damon_check,
	.clear = clear_physical,
	.ask = ask_physical,
	.abandon = abandon,
};

const struct aging_method damon_filter_method = {
	{ "damon-filter", "DAMON's filter", .gentle = true },
	USER_DAMON,
	REACH_PAGE,
	.stores = SWAPPED_STORES,
	.small_only = true,
	.takes_pages = true,
	.check = check_filter,
	.clear = clear_filter,
	.ask = ask_filter,
	.abandon = abandon_filter,
};
