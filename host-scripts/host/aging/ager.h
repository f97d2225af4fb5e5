/* SPDX-License-Identifier: MIT */
/* An aging driver at work in the background. */
#ifndef HOST_AGING_AGER_H
#define HOST_AGING_AGER_H

#include "common/histogram.h"
#include "host/aging/driver.h"
#include "support/helper.h"

/* All zeroes is one that is not running. */
struct ager {
	const struct aging_driver *driver;
	struct helper helper;
	clockid_t cpu_clock;
	uint64_t passes, wanted; /* the latter is 0 for no end */
	struct histogram times;	 /* of the passes; the caller may clear it */
};

/* Call ager_stop() afterwards, whether this fails or not. */
int ager_start(struct ager *ager, const struct aging_order *order, struct journal *journal,
	       struct error *err);
/* Takes in the passes made, without waiting. Fails if it cannot go on. */
int ager_check(struct ager *ager, struct error *err);
/* Returns false if it has ended. */
bool ager_cpu_ns(const struct ager *ager, uint64_t *ns);
int ager_stop(struct ager *ager, struct error *err);

static inline bool ager_is_done(const struct ager *ager)
{
	return ager->wanted && ager->passes >= ager->wanted;
}

#endif
