// SPDX-License-Identifier: MIT
/*
 * MGLRU's three methods: the page-table walk, rmap, and the look-around that rmap does beside a
 * young page. No file shows a page's generation, so the old generations are evicted, and what stays
 * is young.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>

#include "check/exact/aging/method.h"
#include "common/file.h"
#include "host/settings.h"
#include "kernelfs/generations.h"

/* Look-around covers up to 64 pages, but never more than one VMA. */
#define NEIGHBOURHOOD 16
#define WORKING_SET_READS 5

static int check_core(const struct exact *exact, struct error *err)
{
	if (!(exact->lru_gen & LRU_GEN_CORE))
		return error_set(err, STATUS_SKIP,
				 "MGLRU is off, or this kernel lacks CONFIG_LRU_GEN");
	if (faccessat(exact->debugfs, GENERATIONS_FILE, W_OK, 0))
		return error_set(err, STATUS_SKIP, "it needs CONFIG_DEBUG_FS, without lockdown");
	return 0;
}

static int check_walk(const struct exact *exact, struct error *err)
{
	return lru_gen_driver.check(exact->cgroup.path, err);
}

static int advance(const struct exact *exact, int generations, struct error *err)
{
	while (generations--)
		if (guest_new_generation(exact, err))
			return -1;
	return 0;
}

/* Evicts all but that many of the youngest generations. */
static int evict(const struct exact *exact, int kept, struct error *err)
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

/*
 * From Linux 6.14 on, MGLRU does not protect a page for one access unless it is known to be in the
 * working set. A few reads through GUP make it so.
 */
static void make_working_set(const struct exact *exact)
{
	for (size_t first = 0, count; (count = pattern_next_run(exact, exact->used, &first));
	     first += count)
		for (int i = 0; i < WORKING_SET_READS; i++)
			ram_advise(&exact->ram, first, count, MADV_POPULATE_READ);
}

/* The walk alone clears the bits, so a page that it misses is still young to rmap, and stays. */
static int ask_walk(struct trial *trial, struct error *err)
{
	make_working_set(trial->exact);
	if (advance(trial->exact, MAX_GENERATIONS + 1, err) || trial_touch(trial, err) ||
	    advance(trial->exact, 1, err) || evict(trial->exact, 2, err))
		return -1;
	return trial_read_survivors(trial, err);
}

/*
 * Has reclaim look at each page once. With the walk off, new generations only push every page into
 * the oldest, where it also loses its tier. A page that is found young is put back in another.
 */
static int scan_once(const struct exact *exact, struct error *err)
{
	guest_drain(exact);
	return advance(exact, MAX_GENERATIONS, err) ?: evict(exact, MAX_GENERATIONS - 1, err);
}

static const struct scanner scanner = { make_working_set, scan_once };

static size_t group_of(const struct ram *ram, size_t page, size_t size)
{
	return (ram_host_address(ram, page) - ram->start) / ram->page_size / size;
}

/* Cuts the guest's memory into VMAs of @size pages, by a flag that matters to nothing else. */
static void cut_into_vmas(const struct ram *ram, size_t size)
{
	ram_advise(ram, 0, ram->pages, MADV_DODUMP);
	for (size_t page = 0; size && page < ram->pages; page++)
		if (group_of(ram, page, size) % 2)
			ram_advise(ram, page, 1, MADV_DONTDUMP);
}

/* With each page in a VMA of its own, there is nothing to look around at. */
static int ask_rmap(struct trial *trial, struct error *err)
{
	if (!trial->huge && !trial->configured)
		cut_into_vmas(&trial->exact->ram, 1);
	trial->configured = true;
	return trial_ask_by_eviction(trial, &scanner, err);
}

/* Here the first young page that reclaim meets has its neighbours asked. */
static int ask_look_around(struct trial *trial, struct error *err)
{
	if (!trial->configured)
		cut_into_vmas(&trial->exact->ram, 0);
	trial->configured = true;
	return trial_ask_by_eviction(trial, &scanner, err);
}

/* One page of each VMA and memslot is a scout. Those of two turns differ, if there is a choice. */
static void choose_scouts(struct trial *trial, size_t turn, enum touch *scouts, enum touch *others)
{
	const struct ram *ram = &trial->exact->ram;

	for (size_t first = 0, end; first < ram->pages; first = end) {
		const struct slot *slot = ram_slot(ram, first);
		size_t group = group_of(ram, first, NEIGHBOURHOOD);

		end = first;
		do
			others[end++] = TOUCH_WRITE;
		while (end < slot->first + slot->pages &&
		       group_of(ram, end, NEIGHBOURHOOD) == group);
		scouts[first + turn % (end - first)] = TOUCH_WRITE;
		others[first + turn % (end - first)] = TOUCH_NONE;
	}
}

static int touch(struct exact *exact, const enum touch *touches, bool by_host, struct error *err)
{
	for_each_used(page, exact)
		if (by_host && touches[page])
			*(volatile uint8_t *)ram_host_address(&exact->ram, page) = 0;
	return (!by_host && guest_touch(exact, touches, err)) ? -1 : guest_settle(exact, err);
}

/*
 * If look-around never asked KVM, rmap would make up for it in the trials above. So here reclaim
 * meets only the scouts, whose generation is older. That must use up their neighbours' accessed
 * bits, so that the next scan finds those old.
 */
static int scout(struct trial *trial, size_t turn, bool by_host, struct wrong_pages *wrong,
		 struct error *err)
{
	struct exact *exact = trial->exact;
	auto_free enum touch *scouts = guest_array(exact, enum touch),
			     *others = guest_array(exact, enum touch);

	choose_scouts(trial, turn, scouts, others);
	if (guest_discard(exact, 0, exact->ram.pages, err) || touch(exact, scouts, by_host, err) ||
	    advance(exact, MAX_GENERATIONS, err) || touch(exact, others, by_host, err) ||
	    evict(exact, MAX_GENERATIONS - 1, err) || scan_once(exact, err) ||
	    guest_look(exact, err))
		return -1;
	for_each_used(page, exact) {
		if (others[page] && exact->frames[page])
			wrong_add(wrong, &exact->ram, page, "is still young");
		else
			trial->answers += others[page] && !by_host;
	}
	return 0;
}

/* A kernel need not look around at all. It must treat the guest's accesses like the host's. */
static int finish_look_around(struct trial *trial, struct error *err)
{
	size_t turn = dice_roll(&trial->exact->dice, NEIGHBOURHOOD);
	struct wrong_pages wrong = {}, control = {};

	cut_into_vmas(&trial->exact->ram, NEIGHBOURHOOD);
	if (scout(trial, turn, false, &wrong, err) ||
	    (!wrong.count && scout(trial, ++turn, false, &wrong, err)) ||
	    (wrong.count && scout(trial, turn, true, &control, err)))
		return -1;
	if (!control.count)
		return wrong_check(&wrong, err, "the neighbours of a young page are not aged");
	exact_note(
		trial->exact,
		"look-around leaves the host's own neighbouring pages young too, so it is not required to age the guest's");
	text_free(&wrong.lines);
	text_free(&control.lines);
	return 0;
}

/* A patch may add a bit for what it does in rmap or look-around, which must stay on. */
#define WALK_BITS (LRU_GEN_WALK | LRU_GEN_NONLEAF)

const struct aging_method walk_method = { "MGLRU's walk", .check = check_walk, .ask = ask_walk };
const struct aging_method rmap_method = { "rmap", WALK_BITS, .check = check_core, .ask = ask_rmap };
const struct aging_method look_around_method = {
	"look-around",		WALK_BITS,
	.small_only = true,	.check = check_core,
	.ask = ask_look_around, .finish = finish_look_around,
};
