// SPDX-License-Identifier: MIT
/*
 * The classic LRU, which asks through rmap and flushes. Reclaim scans the inactive list for as long
 * as it wants more pages, and a second lap would evict those that the first found young. So a
 * cushion of our own idle pages is put behind the guest's, and reclaim is stopped when it gets
 * there.
 */
#include <fcntl.h>

#include "check/exact/aging/method.h"
#include "check/exact/aging/survivors.h"
#include "check/exact/model/access.h"
#include "check/exact/model/lru.h"
#include "common/file.h"

/* What one write to memory.reclaim takes at least. */
#define BATCH 32
#define CUSHION (8 * BATCH)

/* The cushion is all zeroes, and must be freed at once. Reclaim would run past pending writes. */
static int check(struct exact *exact, struct error *err)
{
	auto_free char *vmstat = file_read(AT_FDCWD, "/proc/vmstat");

	if (!strstr(vmstat ?: "", "swpout_zero"))
		return error_set(err, STATUS_SKIP,
				 "it can be held to one lap only from Linux 6.12 on");
	return reclaim_driver.check(exact->cgroup.path, err);
}

/* Each write takes a batch, or else the host does not reclaim. */
static int reclaim_up_to(const struct model *model, const uint8_t *cushion, struct error *err)
{
	const struct exact *exact = model->exact;
	uint64_t frames[CUSHION];

	for (size_t i = 0; i < (2 * model->ram.pages + CUSHION) / BATCH; i++) {
		if (lru_reclaim(exact, BATCH, err) ||
		    pagemap_frames(&exact->pagemap, (uintptr_t)cushion, CUSHION, frames, err))
			return -1;
		if (!frames[CUSHION - 1])
			return error_set(err, STATUS_INVALID,
					 "reclaim went further than it was asked to");
		if (!frames[0])
			return 0;
	}
	error_set(err, STATUS_INVALID, "memory.reclaim does not take idle pages");
	return error_fix(err, "see that the host has free swap, and that vm.swappiness is not 0");
}

static int scan_once(struct model *model, struct error *err)
{
	size_t page = getpagesize(), size = CUSHION * page;
	uint8_t *cushion =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int result;

	if (cushion == MAP_FAILED)
		return error_sys(err, "cannot map %s", format_size(size).s);
	munlock(cushion, size);
	madvise(cushion, size, MADV_NOHUGEPAGE);
	madvise(cushion, size, MADV_POPULATE_WRITE);
	lru_drain(model->exact);
	madvise(cushion, size, MADV_COLD);
	result = reclaim_up_to(model, cushion, err);
	munmap(cushion, size);
	return result;
}

/*
 * Only the inactive list is scanned. A scan takes the young pages off it, and so may a fault, of
 * which there is another if MADV_COLD has split a folio.
 */
static int clear(struct model *model, bool *chosen, struct error *err)
{
	for (int turn = 0; turn < 2; turn++) {
		if (guest_access(model, chosen, PLAIN_READ, err))
			return -1;
		lru_make_cold(model);
	}
	if (survivors_use_up(model, chosen, scan_once, err))
		return -1;
	lru_make_cold(model);
	return 0;
}

static int ask(struct model *model, bool *chosen, bool *young, struct error *err)
{
	return scan_once(model, err) ?: survivors_read(model, chosen, young, err);
}

const struct aging_method classic_method = {
	{ "classic-lru", "the classic LRU", .gentle = true },
	.stores = SWAPPED_STORES,
	.takes_pages = true,
	.tells_others = true,
	.lru_gen_off = ~0UL,
	.check = check,
	.clear = clear,
	.ask = ask,
};
