// SPDX-License-Identifier: MIT
/* Reads reclaim's answers from pagemap. */
#include "check/exact/aging/survivors.h"

#include "check/exact/model/access.h"
#include "check/exact/model/lru.h"

/* When the kernel splits a large folio, young or old, it maps the zero page for its empty pages. */
int survivors_read(struct model *model, bool *chosen, bool *young, struct error *err)
{
	if (model_look(model, err))
		return -1;
	for_each_chosen(page, model, chosen) {
		young[page] = model_frame(model, page);
		chosen[page] = !young[page] || model->entries[page] & PAGEMAP_EXCLUSIVE;
	}
	return 0;
}

int survivors_expect_all(struct model *model, const bool *chosen, struct error *err)
{
	struct wrong_pages wrong = {};

	if (model_look(model, err))
		return -1;
	for_each_chosen(page, model, chosen) {
		auto_free char *where =
			model_frame(model, page) ? NULL : model_describe(model, page);

		if (where)
			wrong_add(&wrong, &model->ram, page, "%s, had just been read, but is old",
				  where);
	}
	model->ages.missed = wrong.count;
	return wrong_check(&wrong, err, "young pages are evicted");
}

int survivors_use_up(struct model *model, const bool *chosen,
		     int (*scan_once)(struct model *model, struct error *err), struct error *err)
{
	model->needs_flush = true;
	if (guest_access(model, chosen, PLAIN_READ, err) || scan_once(model, err))
		return -1;
	return survivors_expect_all(model, chosen, err);
}
