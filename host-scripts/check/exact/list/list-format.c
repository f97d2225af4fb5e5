// SPDX-License-Identifier: MIT
/* Writes a list of steps as text. */
#include <inttypes.h>

#include "check/exact/list/list-text.h"

#define COMMENT_COLUMN 32

static void add_guest(struct text *out, const struct guest_plan *guest)
{
	if (guest->log || guest->nests || guest->aliases || guest->pedantic)
		text_addf(out, "guest%s%s%s%s%s\n", guest->log ? " log=" : "",
			  guest->log ? log_names[guest->log] : "", guest->nests ? " nested" : "",
			  guest->aliases ? " aliases" : "", guest->pedantic ? " pedantic" : "");
	for_each_slot(slot, guest) {
		uint64_t page = getpagesize(), base = (slot->address + MOST_BELOW * page) / GIB;
		int64_t apart = (int64_t)(slot->address - base * GIB) / (int64_t)page;

		text_addf(out, "memslot %c %s %zu guest=%" PRIu64 "G",
			  (char)('a' + (slot - guest->slots)), backings[slot->backing].name,
			  slot->pages, base);
		if (apart)
			text_addf(out, "%+" PRId64, apart);
		text_addf(out, " host=%" PRIu64, slot->offset / page);
		if (slot->skew)
			text_addf(out, " skew=%zu", slot->skew);
		text_addf(out, "%s%s\n", slot->logged ? " logged" : "", slot->huge ? " huge" : "");
	}
}

static void add_pages(struct text *out, const struct guest_plan *guest, const bool *pages)
{
	for_each_slot(slot, guest) {
		const bool *own = pages + slot->first;
		const char *between = ":";

		if (memchr(own, true, slot->pages))
			text_addf(out, " %c", (char)('a' + (slot - guest->slots)));
		for (size_t first = 0, end; first < slot->pages; first = end) {
			for (end = first + 1; end < slot->pages && own[end] == own[first];)
				end++;
			if (!own[first] || end - first == slot->pages)
				continue;
			text_addf(out, end - first > 1 ? "%s%zu-%zu" : "%s%zu", between, first,
				  end - 1);
			between = ",";
		}
	}
}

static void add_step(struct text *out, const struct guest_plan *guest, const struct step *step)
{
	auto_free char *words = step_words(step);
	size_t start = out->length;

	text_addf(out, "%s%s%s", step->kind->name, *step->form->word ? " " : "", step->form->word);
	if (step->kind->number == A_SIZE)
		text_addf(out, " %" PRIu64 "K", step->number / KIB);
	if (step->kind->number == A_COUNT)
		text_addf(out, " +%" PRIu64, step->number);
	if (step->pages)
		add_pages(out, guest, step->pages);
	for_each_slot(slot, guest)
		if ((size_t)step->busy - slot->first < slot->pages)
			text_addf(out, " busy=%c:%zu", (char)('a' + (slot - guest->slots)),
				  step->busy - slot->first);
	text_addf(out, "%*s # %s\n",
		  (int)(COMMENT_COLUMN - MIN(COMMENT_COLUMN, out->length - start)), "", words);
}

char *step_list_format(const struct step_list *list)
{
	struct text out = {};

	add_guest(&out, &list->guest);
	list_for_each(step, &list->steps)
		add_step(&out, &list->guest, step);
	return text_steal(&out);
}
