// SPDX-License-Identifier: MIT
/* The oracle's judgement of made-up accesses, entries and logs. It needs no KVM. */
#include "check/exact/model/oracle.h"

#include "tests/unit/unit.h"

#define PAGES 4
#define VALUE 0x4000000000001

static struct page pages[PAGES];
static uint64_t entries[PAGES];
static bool dirty[PAGES];
static struct model model = { .pages = pages, .entries = entries, .vm.dirty = dirty };
static struct error err;

static void begin(void)
{
	ram_unmap(&model.ram);
	model.ram = (struct ram){ { { GIB, 0, PAGES } }, getpagesize() };
	assert_int_equal(ram_map(&model.ram, &err), 0);
	memset(pages, 0, sizeof(pages));
	model.vm.addresses[0] = GIB;
	model.vm.logged[0] = true;
	model.vm.read_only[0] = model.soft_dirty = false;
}

/* Returns the complaint, or "". */
static const char *judge(uint64_t flags, uint64_t value)
{
	struct wrong_pages wrong = {};

	assert_int_equal(oracle_judge_access(&model, 0, &(struct bare_access){ GIB | flags, value },
					     &wrong, &err),
			 0);
	return wrong_check(&wrong, &err, "it") ? err.text : "";
}

static void a_read_must_find_the_last_write_or_a_zero_that_then_stays(void **state)
{
	begin();
	assert_string_equal(judge(BARE_WRITE, VALUE), "");
	assert_string_equal(judge(0, VALUE), "");
	assert_contains(judge(0, 0), "holds zeroes, not version 1");
	pages[0].content.or_zero = true;
	assert_string_equal(judge(0, VALUE), "");
	assert_string_equal(judge(0, 0), "");
	assert_contains(judge(0, VALUE), "holds version 1, not zeroes");
	pages[0].content.or_zero = true;
	assert_string_equal(judge(BARE_WRITE | BARE_ATOMIC, VALUE), "");
	assert_contains(judge(0, 0), "holds zeroes");
}

static void exactly_what_is_forbidden_must_be_refused(void **state)
{
	begin();
	assert_contains(judge(BARE_REFUSED, 0), "cannot be read");
	pages[0].access = MAY_READ;
	assert_string_equal(judge(BARE_WRITE | BARE_REFUSED, VALUE), "");
	assert_string_equal(judge(0, 0), "");
	assert_contains(judge(BARE_WRITE, VALUE),
			"can be written, although the host maps it read-only");
	pages[0].access = MAY_WRITE;
	model.vm.read_only[0] = true;
	assert_contains(judge(BARE_WRITE, VALUE), "although its memslot is read-only");
	model.vm.addresses[0] = 0;
	assert_contains(judge(0, 0), "can be read, although there is no memslot");
}

static void the_hosts_entry_must_be_as_after_the_vmms_own_access(void **state)
{
	begin();
	entries[0] = PAGEMAP_SWAPPED;
	assert_false(oracle_entry_is_right(&model, 0, false));
	entries[0] = PAGEMAP_PRESENT | 1;
	assert_true(oracle_entry_is_right(&model, 0, true));
	model.soft_dirty = true;
	assert_true(oracle_entry_is_right(&model, 0, false));
	assert_false(oracle_entry_is_right(&model, 0, true));
	entries[0] |= PAGEMAP_SOFT_DIRTY | PAGEMAP_UFFD_PROTECTED;
	pages[0].trap = TRAP_WRITE;
	assert_true(oracle_entry_is_right(&model, 0, false));
	assert_false(oracle_entry_is_right(&model, 0, true));
	pages[0].trap = TRAP_ACCESS;
	assert_false(oracle_entry_is_right(&model, 0, false));
}

static void each_write_must_be_in_the_next_log(void **state)
{
	begin();
	judge(BARE_WRITE, VALUE);
	dirty[0] = dirty[1] = true;
	assert_int_equal(oracle_judge_log(&model, &err), 0);
	assert_int_equal(oracle_judge_log(&model, &err), 0);
	judge(BARE_WRITE, VALUE + 1);
	assert_int_equal(oracle_judge_log(&model, &err), -1);
	assert_contains(err.text, "was written, but is not in the log");
	model.vm.logged[0] = false;
	judge(BARE_WRITE, VALUE + 2);
	assert_int_equal(oracle_judge_log(&model, &err), 0);
}

RUN_TESTS(T(a_read_must_find_the_last_write_or_a_zero_that_then_stays),
	  T(exactly_what_is_forbidden_must_be_refused),
	  T(the_hosts_entry_must_be_as_after_the_vmms_own_access),
	  T(each_write_must_be_in_the_next_log))
