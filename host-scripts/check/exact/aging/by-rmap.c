// SPDX-License-Identifier: MIT
/* MGLRU's question through rmap, and the look-around that it does beside a young page. */
#include "check/exact/aging/method.h"
#include "check/exact/aging/mglru.h"
#include "check/exact/aging/survivors.h"
#include "check/exact/model/folios.h"

/* Look-around covers this many pages. */
#define WINDOW 64

static int clear(struct model *model, bool *chosen, size_t vma_pages, struct error *err)
{
	if (mglru_cut_by_folios(model, vma_pages, err))
		return -1;
	mglru_make_working_set(model, chosen);
	return survivors_use_up(model, chosen, mglru_scan_once, err);
}

/*
 * Here the first young page that reclaim meets has its neighbours asked. If that met only a part of
 * a large folio, the rest would stay young.
 */
static int clear_around(struct model *model, bool *chosen, struct error *err)
{
	bool large = false;

	for_each_chosen(page, model, chosen)
		large |= folio_may_be_large(model, page);
	return clear(model, chosen, large ? WINDOW : SIZE_MAX, err);
}

/* With each folio in a VMA of its own, there is nothing to look around at. */
static int clear_alone(struct model *model, bool *chosen, struct error *err)
{
	return clear(model, chosen, 1, err);
}

static int ask(struct model *model, bool *chosen, bool *young, struct error *err)
{
	return mglru_scan_once(model, err) ?: survivors_read(model, chosen, young, err);
}

const struct aging_method rmap_method = {
	{ "rmap", "rmap", .gentle = true },
	.stores = SWAPPED_STORES,
	.takes_pages = true,
	.tells_others = true,
	.lru_gen_off = WALK_BITS,
	.check = mglru_check,
	.clear = clear_alone,
	.ask = ask,
};

const struct aging_method look_around_method = {
	{ "look-around", "look-around", .gentle = true },
	.stores = SWAPPED_STORES,
	.takes_pages = true,
	.lru_gen_off = WALK_BITS,
	.check = mglru_check,
	.clear = clear_around,
	.ask = ask,
};
