// SPDX-License-Identifier: MIT
/*
 * DAMON, the one method that tests an accessed bit without clearing it. Each page is a region of
 * its own. The kdamond clears the bits and sleeps, and the guest touches. Stopping the kdamond ends
 * its sleep, and it then tests the bits and evicts each region that was not accessed.
 *
 * DAMON samples one address, so it sees a touch of a THP that KVM maps small only at that subpage.
 */
#include <fcntl.h>
#include <inttypes.h>

#include "check/exact/aging/method.h"
#include "common/file.h"
#include "driver/kdamond.h"

#define HOUR_US (3600 * UINT64_C(1000000))
#define SCHEME KDAMOND_CONTEXT "schemes/0/"

static int check(const struct exact *exact, struct error *err)
{
	*err = exact->no_damon;
	return err->status ? -1 : 0;
}

static int configure(const struct trial *trial, struct error *err)
{
	const struct exact *exact = trial->exact;
	uint64_t count = 0, region = 0;

	for_each_used(page, exact)
		count += trial->asked[page];
	if (kdamond_create(HOUR_US, count, 1, err) || kdamond_set_target(0, getpid(), count, err))
		return -1;
	for_each_used(page, exact) {
		uint64_t start = (uintptr_t)ram_host_address(&exact->ram, page);

		if (trial->asked[page] &&
		    kdamond_set_region(0, region++, start, start + exact->ram.page_size, err))
			return -1;
	}
	return kdamond_set(err, 1, KDAMOND_CONTEXT "schemes/nr_schemes") ||
	       kdamond_set(err, UINT32_MAX, SCHEME "access_pattern/sz/max") ||
	       kdamond_set(err, UINT32_MAX, SCHEME "access_pattern/age/max") ||
	       file_write(AT_FDCWD, KDAMONDS "/" SCHEME "action", "pageout", err);
}

/* Only its sleep between the two halves of a sample has the state I. */
static int await_sleep(const struct exact *exact, pid_t kdamond, struct error *err)
{
	auto_free char *method = xasprintf("/proc/%d/stat", kdamond);

	for (uint64_t start = clock_ns(); seconds_since(start) < exact->patience; sleep_ms(2)) {
		auto_free char *stat = file_read(AT_FDCWD, method);

		if (strstr(stat ?: "", ") I "))
			return 0;
	}
	return error_set(err, STATUS_INVALID, "the kdamond does not finish taking its samples");
}

static int ask(struct trial *trial, struct error *err)
{
	struct error later;
	pid_t kdamond;
	int result;

	/* The pages to ask about change only from one THP to the next. */
	if ((trial->huge || !trial->configured) && configure(trial, err))
		return kdamond_explain(err);
	trial->configured = true;
	/* Before this file came, a scheme waited for its whole interval, however a sleep ended. */
	if (access(KDAMONDS "/" SCHEME "apply_interval_us", F_OK))
		return error_set(err, STATUS_SKIP,
				 "a kdamond can be held to one sample only from Linux 6.7 on");
	kdamond = kdamond_start(err);
	if (kdamond < 0)
		return -1;
	result = await_sleep(trial->exact, kdamond, err) ?: trial_touch(trial, err);
	if (file_write(AT_FDCWD, KDAMONDS "/0/state", "off", result ? &later : err) || result)
		return -1;
	return trial_read_survivors(trial, err);
}

const struct aging_method damon_method = { "DAMON", .check = check, .ask = ask };
