// SPDX-License-Identifier: MIT
/* Goes by a selftest's exit code, as kselftest defines it, and by what it prints despite that. */
#include "check/selftest-verdict.h"

#include <signal.h>
#include <sys/wait.h>

#include "common/process.h"
#include "common/text.h"
#include "result/checks.h"

#define KSFT_SKIP 4
#define LONGEST_LINE 500
#define MOST_LEFT_OUT 50

static char *copy_line(const char *line)
{
	return xasprintf("%.*s", (int)MIN(strcspn(line, "\n"), LONGEST_LINE), line);
}

/*	1..0 # SKIP - Requirement not met: kvm_has_cap(KVM_CAP_GUEST_MEMFD) */
static void add_skip(const char *output, struct verdict *findings)
{
	auto_free char *all = trim(xstrdup(output));
	auto_free char *last = copy_line(strrchr(all, '\n') ? strrchr(all, '\n') + 1 : all);
	const char *skip = strstr(last, "SKIP");

	skip = skip ? skip + strlen("SKIP") + strspn(skip + strlen("SKIP"), " -:") : last;
	verdict_add(findings, STATUS_SKIP, "%s", *skip ? skip : "it gives no reason");
}

/*
 *	WARNING: vCPU0: Too many pages still idle (4096 out of 4096), this will affect ...
 *
 * That is all that access_tracking_perf_test checks, and under any hypervisor it only warns.
 */
static void judge_idle_pages(const struct selftest_end *end, struct verdict *findings)
{
	const char *warning = strstr(end->output, "Too many pages still idle");
	auto_free char *line = warning ? copy_line(warning) : NULL;

	if (!line)
		return;
	line[strcspn(line, ",")] = '\0';
	if (end->tlb_may_be_stale)
		verdict_add(findings, STATUS_INVALID,
			    "%s, but this host's TLB can hide accesses from aging", line);
	else
		verdict_add(findings, STATUS_FAIL, "aging missed the guest's accesses: %s", line);
}

/*
 *	Log mode 'dirty-ring' not supported, skipping test
 *	ok 2 guest_memfd # SKIP no private memory
 *	not ok 3 sync_regs
 */
static void judge_lines(const char *output, struct verdict *findings, struct strv *notes)
{
	auto_strv struct strv skips = {};

	for_each_line(start, output) {
		auto_free char *line = copy_line(start);

		if (skip_prefix(line, "not ok ") && !findings->status)
			verdict_add(findings, STATUS_FAIL, "it exited with 0, after \"%s\"", line);
		if ((has_suffix(line, ", skipping test") || strstr(line, "# SKIP")) &&
		    skips.count < MOST_LEFT_OUT && !strv_contains(&skips, line))
			strv_add(&skips, line);
	}
	strv_for_each(line, &skips)
		strv_addf(notes, LEFT_OUT_NOTE "by the test itself: %s", line);
}

void selftest_judge(const struct selftest_end *end, struct verdict *findings, struct strv *notes)
{
	auto_free char *cause = process_describe(end->status);

	if (WIFEXITED(end->status) && WEXITSTATUS(end->status) == KSFT_SKIP)
		add_skip(end->output, findings);
	else if (WIFSIGNALED(end->status) && WTERMSIG(end->status) == SIGKILL)
		verdict_add(findings, STATUS_INVALID,
			    "it %s, as when the lab runs out of memory\n  raise lab.memory", cause);
	else if (end->status)
		verdict_add(findings, STATUS_FAIL, "it %s", cause);
	if (end->status)
		return;
	judge_idle_pages(end, findings);
	judge_lines(end->output, findings, notes);
}
