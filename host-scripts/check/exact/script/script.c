// SPDX-License-Identifier: MIT
/* Turns a script's words into steps. */
#include "check/exact/script/script.h"

#include "check/exact/list/list-text.h"

void script_begin(struct script *script)
{
	script->pages = guest_plan_pages(&script->list.guest);
	script->all = memset(script_array(script, bool), true, script->pages);
	script->range = script_array(script, bool);
}

void script_free(struct script *script)
{
	step_list_free(&script->list);
	free(script->all);
	free(script->range);
	script->all = script->range = NULL;
}

void script_draw_range(struct script *script, size_t first, size_t count, size_t longest)
{
	struct dice *dice = &script->exact->dice;
	bool chosen = dice_roll(dice, 2);

	for (size_t run; count; first += run, count -= run, chosen = !chosen) {
		run = dice_roll(dice, 2) ? 1 : 1 + dice_roll(dice, longest);
		run = MIN(run, count);
		memset(script->range + first, chosen, run);
	}
}

void script_flip(struct script *script)
{
	for (size_t page = 0; page < script->pages; page++)
		script->range[page] = !script->range[page];
	script->flipped = !script->flipped;
}

static bool is_named(const struct script *script, const char *word, const struct slot *slot,
		     size_t page)
{
	if (streq(word, "every") || streq(word, "range"))
		return *word == 'e' || script->range[page];
	if (streq(word, "some") || streq(word, "rest"))
		return script->all[page] && script->range[page] == (*word == 's');
	if (streq(word, "half"))
		return script->all[page] &&
		       (slot - script->list.guest.slots) % 2 == script->flipped;
	if (streq(word, "one"))
		return page == script->one;
	return streq(word, "all") && script->all[page];
}

static void add_step(struct script *script, char *text)
{
	auto_free bool *pages = script_array(script, bool);
	auto_strv struct strv words = {};
	struct error mistake;
	char *const *rest;
	struct step step;

	for (char *at, *word = strtok_r(text, " ", &at); word; word = strtok_r(NULL, " ", &at))
		strv_add(&words, streq(word, "METHOD") ? script->method->form.word : word);
	rest = words.items;
	if (!rest || step_parse_head(&step, &rest, &mistake) || (!*rest && !step.kind->no_pages))
		abort();
	for_each_slot(slot, &script->list.guest)
		for (size_t page = slot->first; *rest && page < slot->first + slot->pages; page++)
			pages[page] = is_named(script, *rest, slot, page);
	step.busy = strv_contains(&words, "busy") ? (ssize_t)script->one : -1;
	step.pages = pages;
	if (step.kind->no_pages || memchr(pages, true, script->pages))
		step_list_add(&script->list, step);
}

void script_add(struct script *script, const char *steps)
{
	auto_free char *copy = xstrdup(steps);

	for (char *at, *text = strtok_r(copy, ";", &at); text; text = strtok_r(NULL, ";", &at))
		add_step(script, text);
}

void script_add_on(struct script *script, const bool *pages, const char *format, ...)
{
	auto_free char *head = FORMAT_ARGS(format);
	struct step step = step_named(head);

	step.pages = (bool *)pages;
	if (memchr(pages, true, script->pages))
		step_list_add(&script->list, step);
}
