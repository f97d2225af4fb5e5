// SPDX-License-Identifier: MIT
/* Lists of steps: their text, their random drawing, and their shrinking. None of it needs KVM. */
#include "check/exact/list/draw.h"
#include "check/exact/list/list-text.h"
#include "check/exact/list/shrink.h"
#include "check/exact/step/steps-table.h"
#include "tests/unit/unit.h"

#define SEEDS 200
#define SLOT "memslot a anon 16\n"

static struct error err;

static void draw(struct step_list *list, uint64_t seed)
{
	struct means means = { .nests = true, .thps = true };
	struct dice dice = dice_new(seed, 0);

	memset(means.backings, true, sizeof(means.backings));
	memset(means.logs, true, sizeof(means.logs));
	step_list_draw(list, &means, &dice);
}

static char *tidy(const char *text)
{
	auto_steps struct step_list list = {};

	if (step_list_parse(&list, text, &err))
		fail_msg("%s in\n%s", err.text, text);
	return step_list_format(&list);
}

static void assert_same_when_read(const struct step_list *list)
{
	auto_free char *text = step_list_format(list), *again = tidy(text);

	assert_string_equal(again, text);
}

static void a_drawn_list_follows_from_its_seed_and_survives_its_text(void **state)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		auto_steps struct step_list list = {}, twin = {};
		auto_free char *text = NULL, *twins = NULL;

		draw(&list, seed);
		draw(&twin, seed);
		text = step_list_format(&list);
		twins = step_list_format(&twin);
		assert_string_equal(text, twins);
		assert_same_when_read(&list);
	}
}

static void every_form_is_drawn_unless_it_is_too_slow(void **state)
{
	auto_strv struct strv seen = {};
	const struct form *form;

	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		auto_steps struct step_list list = {};

		draw(&list, seed);
		list_for_each(step, &list.steps) {
			auto_free char *name =
				xasprintf("%s %s", step->kind->name, step->form->word);

			if (!strv_contains(&seen, name))
				strv_add(&seen, name);
		}
	}
	for_each_entry(kind, step_kinds) {
		for (size_t i = 0; (form = step_form(kind, i)); i++) {
			auto_free char *name = xasprintf("%s %s", kind->name, form->word);

			if (strv_contains(&seen, name) == form->by_hand)
				fail_msg("\"%s\" is %s drawn", name,
					 form->by_hand ? "wrongly" : "never");
		}
	}
}

static void a_list_may_be_typed_quoted_or_pasted(void **state)
{
	auto_free char *clean = tidy(SLOT "write nested a:0-3,7\nfork busy=a:2\nallocate 64K a\n");

	assert_contains(clean, "memslot a anon 16 guest=1G host=0\nwrite nested a:0-3,7 ");
	for_each_entry(
		text,
		STRINGS("# title\r\n\r\nMEMSLOT A Anon 16\r\n\tWrite\tNested a:0-3, 7 # old Mac\rfork busy=a:2\r\nallocate 64kB all",
			"> > memslot x anon 16\n> > write nested x: 7 x:0-3 # why\n>\n> > fork busy=x:2\n> > allocate 64K x\n",
			"# sequences: a note\n# sequences: | " SLOT
			"# sequences: | write nested a:0-3,7 # the nested guest writes\n"
			"# sequences: | fork busy=a:2\n# sequences: | allocate 64K a:0-15\n")) {
		auto_free char *same = tidy(text);

		assert_string_equal(same, clean);
	}
}

static void a_wrong_line_is_named_with_its_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "", "it has no steps" },
		{ SLOT, "it has no steps" },
		{ "fork", "line 1: a line such as \"memslot a anon 16\" must come before" },
		{ SLOT "\nwirte a", "line 3: there is no step \"wirte\"" },
		{ SLOT "write", "\"write\" needs pages" },
		{ SLOT "fork a", "\"fork\" takes no pages" },
		{ SLOT "write b", "\"b\" is neither a form of this step nor a memslot" },
		{ SLOT "write a:16", "the pages 0 to 15, and no page 16" },
		{ SLOT "write a:99999999999999999999999", "and no page" },
		{ SLOT "write a:3-2", "\"3-2\" is no list of pages" },
		{ SLOT "write a:1;2", "\"1;2\" is no list of pages" },
		{ SLOT "write a:1,\n2", "line 2: the line ends within a list of pages" },
		{ SLOT "write a:1 2", "\"2\" is neither" },
		{ SLOT "protect a", "must be followed by one of read, none, write" },
		{ SLOT "allocate 48K a", "a power of two" },
		{ SLOT "move a", "needs a number, as in +16" },
		{ SLOT "unmap a busy=a:1", "no vCPU can stay busy" },
		{ SLOT "fork busy=a", "busy= takes one page" },
		{ SLOT "fork\n" SLOT, "line 3: the guest and its memslots must come before" },
		{ SLOT SLOT, "there is a memslot a already" },
		{ SLOT "memslot b anon 1 host=15", "must come after the last in the host" },
		{ SLOT "memslot b anon 1 guest=1G+15", "overlaps an earlier memslot in the guest" },
		{ SLOT "memslot b wide-hugetlb 512", "must be the only one" },
		{ "memslot a file 8 skew=1\nmemslot b file 8", "in their file" },
		{ "memslot a tmpfs 1", "there is no memory \"tmpfs\" (try anon, memfd" },
		{ "memslot a anon 8193", "8192" },
		{ "memslot a anon 1 guest=0x1000", "is no address" },
		{ "memslot a anon 1 guest=1G-4097", "must lie between" },
		{ "memslot a guest-memfd 1 logged", "no dirty log" },
		{ "guest log=list", "a guest cannot be \"log=list\"" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		auto_steps struct step_list list = {};

		assert_int_equal(step_list_parse(&list, cases[i][0], &err), -1);
		assert_int_equal(err.status, STATUS_USAGE);
		assert_contains(err.text, cases[i][1]);
	}
}

static void too_many_steps_are_refused(void **state)
{
	auto_steps struct step_list list = {};
	auto_text struct text text = {};

	text_addf(&text, SLOT);
	for (int i = 0; i <= MAX_STEPS; i++)
		text_addf(&text, "fork\n");
	assert_int_equal(step_list_parse(&list, text.data, &err), -1);
	assert_contains(err.text, "line 2002: a list has at most 2000 steps");
}

/* A made-up kernel loses a write that comes after a fork, to a page that was written before. */
static bool loses_a_write(struct step_list *list, void *trials)
{
	auto_free unsigned int *stage = list_array(list, unsigned int);
	size_t pages = guest_plan_pages(&list->guest);

	++*(size_t *)trials;
	assert_same_when_read(list);
	list_for_each(step, &list->steps) {
		bool forks = streq(step->kind->name, "fork"),
		     writes = streq(step->kind->name, "write");

		for (size_t page = 0; page < pages && (forks || writes); page++) {
			stage[page] += stage[page] % 2 ? forks : writes && step->pages[page];
			if (stage[page] == 3)
				return true;
		}
	}
	return false;
}

static void a_failing_list_shrinks_to_the_steps_and_the_page_that_it_needs(void **state)
{
	size_t shrunk = 0;

	for (uint64_t seed = 0; seed < SEEDS / 2; seed++) {
		auto_steps struct step_list list = {};
		size_t trials = 0, named = 0;

		draw(&list, seed);
		if (!loses_a_write(&list, &trials))
			continue;
		assert_true(step_list_shrink(&list, loses_a_write, &trials));
		assert_true(loses_a_write(&list, &trials));
		assert_int_equal(list.steps.count, 3);
		assert_int_equal(list.guest.slots[1].pages, 0);
		assert_false(list.guest.nests || list.guest.aliases || list.guest.slots->logged);
		for (size_t page = 0; page < list.guest.slots->pages; page++)
			named += list.steps.items[0]->pages[page];
		assert_int_equal(named, 1);
		assert_in_range(trials, 5, 150);
		assert_false(step_list_shrink(&list, loses_a_write, &trials));
		shrunk++;
	}
	assert_in_range(shrunk, 10, SEEDS);
}

RUN_TESTS(T(a_drawn_list_follows_from_its_seed_and_survives_its_text),
	  T(every_form_is_drawn_unless_it_is_too_slow), T(a_list_may_be_typed_quoted_or_pasted),
	  T(a_wrong_line_is_named_with_its_cause), T(too_many_steps_are_refused),
	  T(a_failing_list_shrinks_to_the_steps_and_the_page_that_it_needs))
