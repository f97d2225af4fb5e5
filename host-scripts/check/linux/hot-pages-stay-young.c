// SPDX-License-Identifier: MIT
/*
 * Does aging see what the guest touched? After three passes, nothing that the guest did earlier is
 * left in the two youngest generations. The guest then reads every value, and the next pass must
 * promote at least 75% as many pages as the values take.
 */
#include "check/check.h"

static int run(struct checker *checker, struct error *err)
{
	uint64_t promoted;

	if (check_needs(checker, &lru_gen_driver, err) || check_unused_guest(checker, err) ||
	    check_age(checker, 3, err) || check_load(checker, LOAD_READ, NULL, NULL, err) ||
	    check_count_promotions(checker, &promoted, err))
		return -1;
	check_expect(checker, check_blame_for_misses(checker),
		     "pages promoted after the guest read every value", promoted,
		     ">=", check_pages(checker, LOAD_READ) * 3 / 4, "pages");
	return 0;
}

const struct check hot_pages_stay_young = {
	"hot-pages-stay-young", run, "a walk that does not promote a Linux guest's busy pages"
};
