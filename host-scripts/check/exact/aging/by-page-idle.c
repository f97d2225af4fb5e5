// SPDX-License-Identifier: MIT
/* page_idle, which names the idle pages itself, so that none need be evicted. */
#include "check/exact/aging/method.h"
#include "driver/page-idle.h"

static int check(const struct exact *exact, struct error *err)
{
	return page_idle_driver.check(exact->cgroup.path, err);
}

/* The bitmap has a THP under its first frame. */
static int find_heads(const struct trial *trial, uint64_t *heads, struct error *err)
{
	const struct exact *exact = trial->exact;

	for_each_used(page, exact) {
		bool is_thp = false;

		if (trial->huge && guest_is_thp(exact, page, &is_thp, err))
			return -1;
		if (trial->asked[page])
			heads[page] = exact->frames[page] - (is_thp ? page % thp_span() : 0);
	}
	return 0;
}

static int ask(struct trial *trial, struct error *err)
{
	struct exact *exact = trial->exact;
	auto_free uint64_t *heads = guest_array(exact, uint64_t);
	auto_close int bitmap = page_idle_driver.open();

	if (find_heads(trial, heads, err))
		return -1;
	if (page_idle_mark(bitmap, heads, exact->ram.pages))
		return error_sys(err, "cannot write to " PAGE_IDLE_BITMAP);
	if (trial_touch(trial, err))
		return -1;
	for_each_used(page, exact) {
		bool idle = false;

		if (heads[page] && page_idle_test(bitmap, &exact->pagemap, heads[page], &idle, err))
			return -1;
		trial->young[page] = !idle;
	}
	return guest_look(exact, err);
}

const struct aging_method page_idle_method = { "page_idle", .check = check, .ask = ask };
