// SPDX-License-Identifier: MIT
/*
 * Steps meet only if they share pages, so a list has few pages, and takes its steps from only a
 * third of the kinds. The guest's accesses in between show what the others have done.
 */
#include "check/exact/list/draw.h"

#include "check/exact/aging/method.h"
#include "check/exact/list/list-text.h"
#include "check/exact/model/folios.h"
#include "check/exact/step/steps-table.h"

#define MOST_SLOTS 4
#define MOST_SMALL_PAGES 40
#define HOST_STEPS 14
#define MOST_KINDS 64

struct draw {
	struct step_list *list;
	const struct means *means;
	struct dice *dice;
	size_t pages;
	bool *focus; /* the pages that the guest touches */
	unsigned int weights[MOST_KINDS], total;
};

static size_t roll(const struct draw *draw, size_t sides)
{
	return dice_roll(draw->dice, sides);
}

static bool chance(const struct draw *draw, size_t one_in)
{
	return !roll(draw, one_in);
}

static enum backing draw_backing(const struct draw *draw)
{
	for (;;) {
		enum backing backing = chance(draw, 2) ? BACKING_ANON : roll(draw, BACKINGS);

		if (draw->means->backings[backing] && !backings[backing].vma_size)
			return backing;
	}
}

/* A small slot may lie across a page table of the host's, or begin where the last one ends. */
static void draw_slot(struct draw *draw, size_t index, uint64_t *end)
{
	uint64_t page = getpagesize(), huge = huge_page_size();
	struct slot slot = { (index + 1) * GIB, .backing = draw_backing(draw) };
	enum store store = backings[slot.backing].store;

	if (store == STORE_HUGETLB ||
	    (draw->means->thps && store <= STORE_DISK && chance(draw, 3))) {
		slot.pages = (1 + roll(draw, 2)) * thp_span();
		slot.offset = ROUND_UP(*end, huge);
		slot.huge = store <= STORE_SHMEM && chance(draw, 3);
		slot.address -= chance(draw, 4) ? (1 + roll(draw, 7)) * page : roll(draw, 2) * huge;
	} else {
		slot.pages = 1 + roll(draw, MOST_SMALL_PAGES);
		slot.offset = chance(draw, 2) ? *end :
						ROUND_UP(*end + slot.pages * page, huge) -
							roll(draw, slot.pages) * page;
		slot.address -= roll(draw, slot.pages) * page;
	}
	slot.logged = store != STORE_GUEST_MEMFD && chance(draw, 3);
	*end = slot.offset + slot.pages * page;
	guest_plan_add(&draw->list->guest, slot);
}

static void draw_guest(struct draw *draw)
{
	struct guest_plan *guest = &draw->list->guest;
	enum log_kind log = roll(draw, LOG_RING + 1);
	uint64_t end = 0;

	guest->log = draw->means->logs[log] ? log : LOG_ANY;
	guest->nests = chance(draw, 4) && draw->means->nests;
	guest->aliases = chance(draw, 4);
	for (size_t i = 0, count = 1 + roll(draw, MOST_SLOTS); i < count; i++)
		draw_slot(draw, i, &end);
	draw->pages = guest_plan_pages(guest);
	draw->focus = list_array(draw->list, bool);
	for_each_slot(slot, guest) {
		bool *own = draw->focus + slot->first;

		memset(own, slot->pages <= MOST_SMALL_PAGES, slot->pages);
		own[0] = own[slot->pages - 1] = true;
		for (int i = 0; i < 6; i++)
			own[roll(draw, slot->pages)] = true;
	}
}

static size_t draw_page(const struct draw *draw)
{
	size_t page = roll(draw, draw->pages);

	if (chance(draw, 2)) {
		const struct slot *slot;

		do
			slot = &draw->list->guest.slots[roll(draw, MOST_SLOTS)];
		while (!slot->pages);
		page = slot->first + roll(draw, slot->pages);
	}
	while (!draw->focus[page])
		page--;
	return page;
}

static void draw_focused(const struct draw *draw, bool *pages)
{
	bool all = chance(draw, 3);

	for (size_t page = 0; page < draw->pages; page++)
		pages[page] = draw->focus[page] && (all || chance(draw, 2));
	pages[draw_page(draw)] = true;
}

/* One page, a range around it, its THP's worth, its memslot, or everything. */
static void draw_range(const struct draw *draw, bool *pages)
{
	size_t page = draw_page(draw), first = page, count = 1, shape = roll(draw, 6);
	const struct slot *slot = draw->list->guest.slots;

	while (page >= slot->first + slot->pages)
		slot++;
	if (shape == 1 || shape == 2) {
		count = 2 + roll(draw, 20);
		first -= MIN(first, shape == 1 ? 0 : count / 2);
	} else if (shape == 3) {
		first -= (page - slot->first) % thp_span();
		count = MIN(thp_span(), slot->pages);
	} else if (shape >= 4) {
		first = shape == 4 ? slot->first : 0;
		count = shape == 4 ? slot->pages : draw->pages;
	}
	memset(pages + first, true, MIN(count, draw->pages - first));
}

static bool is_known_to_warn(const struct form *form)
{
	for_each_entry(head, native_bare_arch.steps_that_warn)
		if (step_named(head).form == form)
			return true;
	return false;
}

static const struct form *draw_form(const struct draw *draw, const struct step_kind *kind)
{
	const struct form *form;
	size_t count = 0;

	while (step_form(kind, count))
		count++;
	do
		form = step_form(kind, roll(draw, count));
	while (form->by_hand || is_known_to_warn(form));
	return form;
}

/* A move needs a place that is not among its pages. */
static uint64_t draw_number(const struct draw *draw, const struct step_kind *kind,
			    const bool *pages)
{
	size_t count = 0, orders = ffsl((long)thp_span()) - 1;

	if (kind->number == A_SIZE)
		return chance(draw, 3) ?
			       huge_page_size() :
			       (uint64_t)getpagesize() << (1 + roll(draw, MIN(orders, 5)));
	for (size_t page = 0; page < draw->pages; page++)
		count += pages[page];
	return kind->number ? MIN(count + (chance(draw, 2) ? 0 : roll(draw, 8)), draw->pages) : 0;
}

static void add_named(struct draw *draw, const char *head, const bool *pages)
{
	struct step step = step_named(head);

	step.pages = (bool *)pages;
	step_list_add(draw->list, step);
}

static void add_step(struct draw *draw, const struct step_kind *kind, const struct form *form)
{
	auto_free bool *pages = list_array(draw->list, bool);
	struct step step = { kind, form, .busy = -1, .pages = pages };

	(kind->by_page ? draw_focused : draw_range)(draw, pages);
	step.number = draw_number(draw, kind, pages);
	if (form->may_be_busy && chance(draw, 5)) {
		step.busy = (ssize_t)draw_page(draw);
		pages[step.busy] = true;
	}
	step_list_add(draw->list, step);
}

static void add_access(struct draw *draw, bool gentle)
{
	const struct step_kind *kind = step_named(chance(draw, 2) ? "read" : "write").kind;
	const struct form *form = chance(draw, 2) ? draw_form(draw, kind) : kind->forms;

	add_step(draw, kind, gentle && !form->gentle ? kind->forms : form);
}

/* One or two users of the accessed bit ask their questions, with the guest's accesses between. */
static void add_questions(struct draw *draw, const struct step_kind *clear)
{
	const struct form *methods[] = { draw_form(draw, clear), draw_form(draw, clear) };
	size_t count = chance(draw, 3) ? 2 : 1;

	add_named(draw, chance(draw, 2) ? "read" : "write", draw->focus);
	for (size_t i = 0; i < count; i++) {
		step_list_add(draw->list, (struct step){ clear, methods[i], 0, -1, draw->focus });
		if (i + 1 == count || chance(draw, 2))
			add_access(draw, true);
	}
	if (chance(draw, 4))
		add_named(draw, "collect", NULL);
	for (size_t i = 0, turn = roll(draw, 2); i < count; i++)
		step_list_add(draw->list,
			      (struct step){ step_named("ask walk").kind,
					     methods[(i + turn) % count], 0, -1, draw->focus });
}

static void add_any(struct draw *draw)
{
	size_t ticket = roll(draw, draw->total), index = 0;
	const struct step_kind *kind;

	while (ticket >= draw->weights[index])
		ticket -= draw->weights[index++];
	kind = step_kinds[index];
	if (kind->forms)
		add_step(draw, kind, draw_form(draw, kind));
	else
		add_questions(draw, kind);
	if (!chance(draw, 3))
		add_access(draw, false);
}

static void add_first_steps(struct draw *draw)
{
	auto_free char *allocate = xasprintf("allocate %zuK", (size_t)(huge_page_size() / KIB));

	for_each_slot(slot, &draw->list->guest) {
		auto_free bool *own = list_array(draw->list, bool);

		memset(own + slot->first, true, slot->pages);
		if (draw->means->thps && !(slot->pages % thp_span()) && !slot->huge &&
		    chance(draw, 2))
			add_named(draw, allocate, own);
	}
	add_named(draw, chance(draw, 4) ? "read" : "write", draw->focus);
}

void step_list_draw(struct step_list *list, const struct means *means, struct dice *dice)
{
	struct draw draw = { list, means, dice };

	*list = (struct step_list){};
	draw_guest(&draw);
	while (!draw.total)
		for (size_t i = 0; step_kinds[i]; i++)
			draw.total += draw.weights[i] =
				chance(&draw, 3) ? step_kinds[i]->weight : 0;
	add_first_steps(&draw);
	for (int i = 0; i < HOST_STEPS; i++)
		add_any(&draw);
	for_each_entry(head,
		       STRINGS("read", "write", "collect", "read child", "read disk", "read vmm"))
		add_named(&draw, head, draw.focus);
	free(draw.focus);
}
