// SPDX-License-Identifier: MIT
/* page_idle, which names the idle pages itself, so that none need be evicted. */
#include "check/exact/aging/method.h"
#include "check/exact/model/folios.h"
#include "driver/page-idle.h"

static int check(struct exact *exact, struct error *err)
{
	return page_idle_driver.check(exact->cgroup.path, err);
}

/* The bitmap has a large folio under its first frame. */
static int find_heads(const struct model *model, const bool *chosen, uint64_t *heads,
		      struct error *err)
{
	struct folio folio = {};

	for_each_chosen(page, model, chosen) {
		if (folio_find(model, page, model_frame(model, page), &folio, err))
			return -1;
		heads[page] = folio.head;
	}
	return 0;
}

static int clear(struct model *model, bool *chosen, struct error *err)
{
	auto_free uint64_t *heads = model_array(model, uint64_t);
	auto_close int bitmap = page_idle_driver.open();

	if (find_heads(model, chosen, heads, err))
		return -1;
	if (page_idle_mark(bitmap, heads, model->ram.pages))
		return error_sys(err, "cannot write to " PAGE_IDLE_BITMAP);
	return 0;
}

static int ask(struct model *model, bool *chosen, bool *young, struct error *err)
{
	auto_free uint64_t *heads = model_array(model, uint64_t);
	auto_close int bitmap = page_idle_driver.open();

	if (find_heads(model, chosen, heads, err))
		return -1;
	for_each_chosen(page, model, chosen) {
		bool idle = false;

		if (page_idle_test(bitmap, &model->exact->pagemap, heads[page], &idle, err))
			return -1;
		young[page] = !idle;
	}
	model->young_flags = true;
	return 0;
}

const struct aging_method page_idle_method = {
	{ "page-idle", "page_idle", .gentle = true },
	USER_PAGE_IDLE,
	.stores = LRU_STORES,
	.tells_others = true,
	.check = check,
	.clear = clear,
	.ask = ask,
};
