// SPDX-License-Identifier: MIT
/*
 * Takes out steps, memslots, pages and options, in large pieces first. A trial that fails may cost
 * a reboot, so pages are taken out of all steps at once.
 */
#include "check/exact/list/shrink.h"

/* Pages are taken out in pieces of no less than this share. */
#define FINEST_SHARE 8

/* A guest's options. */
enum {
	NESTS = 1,
	ALIASES = 2,
	LOG_KIND = 4,
	SLOT_FLAGS = 8,
};

struct shrinker {
	struct step_list *list;
	list_trial *fails;
	void *context;
	size_t adopted;
};

/* What a candidate lacks. */
struct cut {
	size_t first_step, steps;
	size_t first_page, end_page;
	const struct slot *slot; /* whose pages those are; it goes too */
	bool busy;
};

static void add_cut_step(struct step_list *to, const struct step_list *from, struct step step,
			 const struct cut *cut)
{
	size_t count = guest_plan_pages(&from->guest), gone = cut->end_page - cut->first_page;
	auto_free bool *pages = list_array(from, bool);

	if (step.pages)
		memcpy(pages, step.pages, count);
	memset(pages + cut->first_page, false, gone);
	if (step.pages && !memchr(pages, true, count))
		return;
	if (cut->busy || (size_t)step.busy - cut->first_page < gone)
		step.busy = -1;
	if (cut->slot) {
		memmove(pages + cut->first_page, pages + cut->end_page, count - cut->end_page);
		step.busy -= step.busy >= (ssize_t)cut->end_page ? (ssize_t)gone : 0;
	}
	step.pages = pages;
	step_list_add(to, step);
}

static bool attempt(struct shrinker *shrinker, struct guest_plan guest, struct cut cut)
{
	struct step_list *list = shrinker->list;
	struct step_list candidate = {
		{ .log = guest.log, guest.nests, guest.aliases, guest.pedantic }
	};

	for (size_t i = 0; guest.slots[i].pages; i++)
		if (&list->guest.slots[i] != cut.slot)
			guest_plan_add(&candidate.guest, guest.slots[i]);
	for (size_t i = 0; candidate.guest.slots->pages && i < list->steps.count; i++)
		if (i - cut.first_step >= cut.steps)
			add_cut_step(&candidate, list, *list->steps.items[i], &cut);
	if (!candidate.steps.count || !shrinker->fails(&candidate, shrinker->context)) {
		step_list_free(&candidate);
		return false;
	}
	step_list_free(list);
	*list = candidate;
	shrinker->adopted++;
	return true;
}

/* The last steps go first, since those before may be what they need. */
static void cut_steps(struct shrinker *shrinker)
{
	const struct step_list *list = shrinker->list;

	for (size_t size = list->steps.count / 2; size; size /= 2)
		for (size_t end = list->steps.count; end; end = MIN(end, list->steps.count)) {
			size_t steps = MIN(size, end);

			end -= steps;
			attempt(shrinker, list->guest, (struct cut){ end, steps });
		}
}

static void cut_slots(struct shrinker *shrinker)
{
	const struct guest_plan *guest = &shrinker->list->guest;

	for (size_t i = MAX_SLOTS; i--;) {
		const struct slot *slot = &guest->slots[i];

		if (slot->pages)
			attempt(shrinker, *guest,
				(struct cut){ .first_page = slot->first,
					      .end_page = slot->first + slot->pages,
					      .slot = slot });
	}
}

/* Returns how many pages the steps name, and puts them in @named. */
static size_t list_named(const struct step_list *list, size_t *named)
{
	size_t count = 0;

	for (size_t page = 0, pages = guest_plan_pages(&list->guest); page < pages; page++) {
		bool any = false;

		list_for_each(step, &list->steps)
			any |= step->pages ? step->pages[page] : false;
		named[count] = page;
		count += any;
	}
	return count;
}

static bool cut_some_pages(struct shrinker *shrinker)
{
	auto_free size_t *named = list_array(shrinker->list, size_t);
	size_t count = list_named(shrinker->list, named);

	for (size_t pieces = 2; pieces <= MIN(count, FINEST_SHARE); pieces *= 2)
		for (size_t i = pieces; i--;)
			if (attempt(shrinker, shrinker->list->guest,
				    (struct cut){ .first_page = named[i * count / pieces],
						  .end_page = named[(i + 1) * count / pieces - 1] +
							      1 }))
				return true;
	return false;
}

/* Returns whether @guest had any of them. */
static bool drop_options(struct guest_plan *guest, unsigned int options)
{
	bool had = (options & NESTS && guest->nests) || (options & ALIASES && guest->aliases) ||
		   (options & LOG_KIND && guest->log);

	guest->nests &= !(options & NESTS);
	guest->aliases &= !(options & ALIASES);
	guest->log = options & LOG_KIND ? LOG_ANY : guest->log;
	for (struct slot *slot = guest->slots; options & SLOT_FLAGS && slot->pages; slot++) {
		had |= slot->logged || slot->huge;
		slot->logged = slot->huge = false;
	}
	return had;
}

/* All at once, and then each that there is. */
static void cut_options(struct shrinker *shrinker)
{
	static const unsigned int choices[] = { ~0U, SLOT_FLAGS, LOG_KIND, ALIASES, NESTS };
	const struct step_list *list = shrinker->list;
	bool busy = false;

	for (size_t i = 0; i < ARRAY_SIZE(choices); i++) {
		struct guest_plan guest = list->guest;

		if (drop_options(&guest, choices[i]))
			attempt(shrinker, guest, (struct cut){});
	}
	list_for_each(step, &list->steps)
		busy |= step->busy >= 0;
	if (busy)
		attempt(shrinker, list->guest, (struct cut){ .busy = true });
}

bool step_list_shrink(struct step_list *list, list_trial *fails, void *context)
{
	struct shrinker shrinker = { list, fails, context };
	size_t before;

	do {
		before = shrinker.adopted;
		cut_steps(&shrinker);
		cut_slots(&shrinker);
		cut_options(&shrinker);
		while (cut_some_pages(&shrinker))
			;
	} while (shrinker.adopted > before);
	return shrinker.adopted;
}
