// SPDX-License-Identifier: MIT
/* The bare guest's memory, its layouts, and how wrong pages are named. None of it needs KVM. */
#include "check/exact/model/folios.h"
#include "check/exact/script/layout.h"
#include "tests/unit/unit.h"

static struct exact exact = { .has_thp = true };
static struct script script;
static struct ram memory, *const ram = &memory;
static struct error err;

static void map(enum layout layout)
{
	script_free(&script);
	script = (struct script){ &exact };
	assert_int_equal(layout_begin(&script, layout, WITH_SWAP, &err), 0);
	ram_unmap(ram);
	memcpy(ram->slots, script.list.guest.slots, sizeof(ram->slots));
	ram->page_size = getpagesize();
	assert_int_equal(ram_map(ram, &err), 0);
}

static void write_page(size_t page)
{
	uint64_t value = ram_next_value(ram, page);

	for (size_t at = 0; at < ram->page_size; at += BARE_SECTOR)
		memcpy(ram_host_address(ram, page) + at, &value, sizeof(value));
}

static uint64_t due(size_t page)
{
	return ram_value(ram, page, ram->versions[page]);
}

static void the_wide_layout_takes_every_place_in_both_page_tables(void **state)
{
	bool in_guest[512] = {}, in_host[512] = {};

	map(LAYOUT_WIDE);
	for (size_t page = 0; page < ram->pages; page++) {
		in_guest[ram_guest_address(ram, page) / ram->page_size % 512] = true;
		in_host[(uintptr_t)ram_host_address(ram, page) / ram->page_size % 512] = true;
		assert_true(!page || ram_host_address(ram, page) > ram_host_address(ram, page - 1));
	}
	assert_null(memchr(in_guest, false, sizeof(in_guest)));
	assert_null(memchr(in_host, false, sizeof(in_host)));
	assert_true(ram_guest_address(ram, 0) < GIB && ram_guest_address(ram, 100) > GIB);
}

static void only_the_unaligned_thps_are_unaligned(void **state)
{
	map(LAYOUT_HUGE);
	assert_int_equal(ram->pages, THPS * thp_span());
	for (size_t page = 0; page < ram->pages; page += thp_span()) {
		bool unaligned = thp_kind_of(page) == THP_UNALIGNED;

		assert_int_equal((uintptr_t)ram_host_address(ram, page) % huge_page_size(), 0);
		assert_int_equal(ram_guest_address(ram, page) % huge_page_size() != 0, unaligned);
		assert_int_equal(ram_slot(ram, page) != ram_slot(ram, page + thp_span() - 1),
				 unaligned);
	}
}

static void assert_named(size_t page, uint64_t expected, const char *text)
{
	struct wrong_pages wrong = {};

	wrong_compare(&wrong, ram, page, ram_read(ram, page, expected), expected);
	assert_int_equal(wrong_check(&wrong, &err, "here"), -1);
	assert_int_equal(err.status, STATUS_FAIL);
	assert_contains(err.text, "here: 1 page is wrong\n  guest 0x");
	assert_contains(err.text, text);
}

static void a_stale_lost_misplaced_or_torn_page_is_named(void **state)
{
	map(LAYOUT_NARROW);
	write_page(12);
	write_page(13);
	assert_int_equal(ram_read(ram, 12, due(12)), due(12));
	assert_named(12, ram_next_value(ram, 12),
		     "(page 12 of the 140 in memslot 0) holds version 1, not version 2");
	assert_named(14, ram_next_value(ram, 14), "holds zeroes, not version 1");
	assert_named(13, 0, "holds version 1, not zeroes");
	memcpy(ram_host_address(ram, 13), ram_host_address(ram, 12), ram->page_size);
	assert_named(13, due(13), "holds version 1 of the page at guest 0x40000000, not version 1");
	write_page(13);
	memset(ram_host_address(ram, 13) + ram->page_size - BARE_SECTOR, 0x5a, BARE_SECTOR);
	assert_named(13, due(13), "holds the foreign value 0x5a5a5a5a5a5a5a5a");
}

static void many_wrong_pages_are_counted_and_the_first_are_named(void **state)
{
	struct wrong_pages wrong = {};

	map(LAYOUT_NARROW);
	for (size_t page = 0; page < 100; page++)
		wrong_add(&wrong, ram, page, "is odd");
	assert_int_equal(wrong_check(&wrong, &err, "here"), -1);
	assert_contains(err.text, "100 pages are wrong");
	assert_true(has_suffix(err.text, "(page 3 of the 140 in memslot 0) is odd"));
	assert_int_equal(wrong_check(&wrong, &err, "here"), 0);
}

static void assert_covered_once(enum layout layout)
{
	auto_free bool *first = NULL;
	size_t count;

	exact.dice = dice_new(7, 0);
	map(layout);
	first = memcpy(script_array(&script, bool), script.range, script.pages);
	exact.dice = dice_new(7, 0);
	map(layout);
	assert_memory_equal(first, script.range, script.pages);
	count = script.list.steps.count;
	script_add(&script, "discard range");
	script_flip(&script);
	script_add(&script, "discard range");
	assert_int_equal(script.list.steps.count, count + 2);
	for (size_t page = 0; page < script.pages; page++)
		assert_int_equal(script.list.steps.items[count]->pages[page] +
					 script.list.steps.items[count + 1]->pages[page],
				 1);
}

static void a_pattern_and_its_complement_cover_each_page_once(void **state)
{
	assert_covered_once(LAYOUT_WIDE);
	assert_covered_once(LAYOUT_MIXED);
}

RUN_TESTS(T(the_wide_layout_takes_every_place_in_both_page_tables),
	  T(only_the_unaligned_thps_are_unaligned), T(a_stale_lost_misplaced_or_torn_page_is_named),
	  T(many_wrong_pages_are_counted_and_the_first_are_named),
	  T(a_pattern_and_its_complement_cover_each_page_once))
