// SPDX-License-Identifier: MIT
/* Drives MGLRU through debugfs, and arranges pages so that it is bound to an answer. */
#include "check/exact/aging/mglru.h"

#include <inttypes.h>

#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"
#include "common/file.h"

#define WORKING_SET_READS 5
/*
 * MGLRU does not scan a tier that has had 64 refaults or more, at a higher rate than the first. It
 * halves that count whenever the oldest generation goes, which takes up to two new ones to begin.
 */
#define GENERATIONS_TO_FORGET (2 + 10)

int mglru_check(struct exact *exact, struct error *err)
{
	if (!(exact->lru_gen & LRU_GEN_CORE))
		return error_set(err, STATUS_SKIP,
				 "MGLRU is off, or this kernel lacks CONFIG_LRU_GEN");
	if (faccessat(exact->debugfs, GENERATIONS_FILE, W_OK, 0))
		return error_set(err, STATUS_SKIP, "it needs CONFIG_DEBUG_FS, without lockdown");
	return 0;
}

int mglru_advance(const struct exact *exact, int generations, struct error *err)
{
	while (generations--)
		if (lru_new_generation(exact, err))
			return -1;
	return 0;
}

int mglru_make_oldest(const struct exact *exact, struct error *err)
{
	lru_drain(exact);
	return mglru_advance(exact, GENERATIONS_TO_FORGET, err);
}

int mglru_evict(const struct exact *exact, int kept, struct error *err)
{
	auto_free char *command = NULL;
	struct generations now;

	if (!generations_of(exact->debugfs, &exact->target, &now))
		return error_set(err, STATUS_ERROR,
				 "debugfs does not show the guest's generations");
	command = xasprintf("- %" PRIu64 " %u %" PRIu64 " 200", now.memcg, exact->target.node,
			    now.max_seq - kept);
	return file_write(exact->debugfs, GENERATIONS_FILE, command, err);
}

/* A page that is found young is put back in another generation. */
int mglru_scan_once(struct model *model, struct error *err)
{
	return mglru_make_oldest(model->exact, err) ?:
		       mglru_evict(model->exact, MAX_GENERATIONS - 1, err);
}

/*
 * From Linux 6.14 on, MGLRU does not protect a page for one access unless it is known to be in the
 * working set. A few reads through GUP make it so.
 */
void mglru_make_working_set(const struct model *model, const bool *chosen)
{
	for (int i = 0; i < WORKING_SET_READS; i++)
		model_advise(model, chosen, MADV_POPULATE_READ);
}

size_t mglru_group_of(const struct model *model, size_t page, size_t size)
{
	return (model_address(model, page) - model->ram.start) / model->ram.page_size / size;
}

/* The flag matters to nothing else. */
static void mark(struct model *model, const bool *wanted)
{
	auto_free bool *marked = model_array(model, bool), *unmarked = model_array(model, bool);

	for_each_page(page, model) {
		(wanted[page] ? marked : unmarked)[page] =
			wanted[page] != model->pages[page].marked;
		model->pages[page].marked = wanted[page];
	}
	model_advise(model, marked, MADV_DONTDUMP);
	model_advise(model, unmarked, MADV_DODUMP);
}

void mglru_cut_into_vmas(struct model *model, const bool *chosen, size_t size)
{
	auto_free bool *wanted = model_array(model, bool);

	for_each_page(page, model)
		wanted[page] = chosen[page] ? mglru_group_of(model, page, size) % 2 :
					      model->pages[page].marked;
	mark(model, wanted);
}

/* Whether all of the folio is mapped from that page on, within one page table. */
static bool is_whole(const struct model *model, size_t page, const struct folio *folio)
{
	for (size_t i = 0; i < folio->pages; i++)
		if (page + i >= model->ram.pages ||
		    model_frame(model, page + i) != folio->head + i ||
		    mglru_group_of(model, page + i, thp_span()) !=
			    mglru_group_of(model, page, thp_span()))
			return false;
	return true;
}

int mglru_cut_by_folios(struct model *model, size_t most, struct error *err)
{
	auto_free bool *wanted = model_array(model, bool);
	size_t first = 0, limit = most;
	struct folio folio = {};
	bool flag = false;

	for_each_page(page, model) {
		uint64_t frame = model_frame(model, page);

		if (frame && model->entries[page] & PAGEMAP_EXCLUSIVE &&
		    frame - folio.head >= folio.pages) {
			bool whole;

			if (folio_find(model, page, frame, &folio, err))
				return -1;
			whole = is_whole(model, page, &folio);
			if (!whole || page + folio.pages - first > limit) {
				flag = !flag;
				first = page;
			}
			limit = whole ? most : 0;
		}
		wanted[page] = flag && model_swaps(model, page);
	}
	mark(model, wanted);
	return 0;
}
