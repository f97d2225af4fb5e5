// SPDX-License-Identifier: MIT
/*
 * Does aging ask KVM at all? Force one pass of lru_gen or, where MGLRU has no page-table walk,
 * reclaim half of the guest, which is enough to get past QEMU's own pages. The tracepoint
 * kvm_age_hva must fire for the guest's RAM, and must not fire in the second before.
 */
#include "check/check.h"

static int run(struct checker *checker, struct error *err)
{
	struct aging_order order = { &lru_gen_driver, .rounds = 1 };
	bool walks = !check_needs(checker, &lru_gen_driver, err);
	uint64_t first, before, after;

	if (!walks)
		check_note(checker, "%s; the pass is memory.reclaim's", err->text);
	if ((!walks && check_needs(checker, &reclaim_driver, err)) ||
	    check_unused_guest(checker, err) ||
	    (!walks && check_plan_reclaim(checker, &order, err)))
		return -1;
	checker->guest_is_used = !walks;
	if (check_read(checker, "guest.kvm_age_hva", &first, err) || check_wait(checker, 1, err) ||
	    check_read(checker, "guest.kvm_age_hva", &before, err) ||
	    aging_do(checker->run, order, err) ||
	    check_read(checker, "guest.kvm_age_hva", &after, err))
		return -1;
	check_expect(checker, STATUS_FAIL, "kvm_age_hva events for the guest's RAM", after - before,
		     ">", 0, "events");
	check_expect(checker, STATUS_INVALID, "such events in the second before the pass",
		     before - first, "<=", 0, "events");
	return 0;
}

const struct check aging_reaches_kvm = { "aging-reaches-kvm", run, "aging that never asks KVM" };
