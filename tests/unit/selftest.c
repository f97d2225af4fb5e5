// SPDX-License-Identifier: MIT
/* Tests the verdict on a KVM selftest, from its exit code and its output. */
#include "check/selftest-verdict.h"

#include <sys/wait.h>

#include "tests/unit/unit.h"

#define IDLE                                                                                                    \
	"WARNING: vCPU0: Too many pages still idle (4096 out of 4096), this will affect performance results.\n" \
	"Mark memory idle : 0.1s\n"

static void expect(struct selftest_end end, enum status status, const char *reason, size_t left_out)
{
	auto_verdict struct verdict findings = {};
	auto_strv struct strv notes = {};

	selftest_judge(&end, &findings, &notes);
	assert_int_equal(findings.status, status);
	assert_contains(strv_first(&findings.reasons) ?: "", reason);
	assert_int_equal(notes.count, left_out);
}

static void the_exit_code_decides(void **state)
{
	expect((struct selftest_end){ "fine\n" }, STATUS_PASS, "", 0);
	expect((struct selftest_end){ "", W_EXITCODE(254, 0) }, STATUS_FAIL, "code 254", 0);
	expect((struct selftest_end){ "seed\n1..0 # SKIP - no page_idle\n", W_EXITCODE(4, 0) },
	       STATUS_SKIP, "no page_idle", 0);
	expect((struct selftest_end){ "", W_EXITCODE(4, 0) }, STATUS_SKIP, "no reason", 0);
}

static void a_check_that_the_test_turned_off_still_counts(void **state)
{
	expect((struct selftest_end){ IDLE }, STATUS_FAIL, "idle (4096 out of 4096)", 0);
	expect((struct selftest_end){ IDLE, .tlb_may_be_stale = true }, STATUS_INVALID, "TLB", 0);
	expect((struct selftest_end){ "ok 1 a\nnot ok 2 b\n" }, STATUS_FAIL, "not ok 2 b", 0);
}

static void each_part_that_it_skipped_is_counted_once(void **state)
{
	expect((struct selftest_end){ "Log mode 'dirty-ring' not supported, skipping test\n"
				      "Log mode 'dirty-ring' not supported, skipping test\n"
				      "ok 2 private # SKIP no guest_memfd\n" },
	       STATUS_PASS, "", 2);
}

RUN_TESTS(T(the_exit_code_decides), T(a_check_that_the_test_turned_off_still_counts),
	  T(each_part_that_it_skipped_is_counted_once))
