// SPDX-License-Identifier: MIT
/* MGLRU's question through rmap, and the look-around that it does beside a young page. */
#include "check/exact/aging/method.h"
#include "check/exact/aging/mglru.h"
#include "check/exact/aging/survivors.h"
#include "check/exact/model/folios.h"

/* Here the first young page that reclaim meets has its neighbours asked. */
static int clear_around(struct model *model, bool *chosen, struct error *err)
{
	mglru_cut_into_vmas(model, chosen, 0);
	mglru_make_working_set(model, chosen);
	return survivors_use_up(model, chosen, mglru_scan_once, err);
}

/* With each small page in a VMA of its own, there is nothing to look around at. */
static int clear_alone(struct model *model, bool *chosen, struct error *err)
{
	auto_free bool *small = model_array(model, bool);

	for_each_page(page, model)
		small[page] = !folio_may_be_large(model, page);
	mglru_cut_into_vmas(model, small, 1);
	mglru_make_working_set(model, chosen);
	return survivors_use_up(model, chosen, mglru_scan_once, err);
}

static int ask(struct model *model, bool *chosen, bool *young, struct error *err)
{
	return mglru_scan_once(model, err) ?: survivors_read(model, chosen, young, err);
}

const struct aging_method rmap_method = {
	{ "rmap", "rmap", .gentle = true },
	.stores = SWAPPED_STORES,
	.needs_home = true,
	.tells_others = true,
	.lru_gen_off = WALK_BITS,
	.check = mglru_check,
	.clear = clear_alone,
	.ask = ask,
};

const struct aging_method look_around_method = {
	{ "look-around", "look-around", .gentle = true },
	.stores = SWAPPED_STORES,
	.needs_home = true,
	.lru_gen_off = WALK_BITS,
	.check = mglru_check,
	.clear = clear_around,
	.ask = ask,
};
