// SPDX-License-Identifier: MIT
/*
 * Does aging clear what it has seen? After three passes, nothing that the guest did earlier is left
 * in the two youngest generations. The guest then idles for a second, and the next pass may promote
 * at most 25% as many pages as the values take.
 */
#include "check/check.h"

static int run(struct checker *checker, struct error *err)
{
	uint64_t promoted;

	if (check_needs(checker, &lru_gen_driver, err) || check_unused_guest(checker, err) ||
	    check_age(checker, 3, err) || check_wait(checker, 1, err) ||
	    check_count_promotions(checker, &promoted, err))
		return -1;
	check_expect(checker, STATUS_FAIL, "pages promoted while the guest was idle", promoted,
		     "<=", check_pages(checker, LOAD_READ) / 4, "pages");
	return 0;
}

const struct check idle_pages_grow_old = { "idle-pages-grow-old", run,
					   "a walk that promotes a Linux guest's idle pages" };
