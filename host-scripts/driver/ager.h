/* SPDX-License-Identifier: MIT */
/* An aging driver at work in the background. */
#ifndef DRIVER_AGER_H
#define DRIVER_AGER_H

#include "common/histogram.h"
#include "driver/driver.h"
#include "result/result.h"
#include "support/helper.h"

/* All zeroes is one that is not running. */
struct ager {
	const struct aging_driver *driver;
	struct helper helper;
	clockid_t cpu_clock;
	uint64_t passes, wanted; /* the latter is 0 for no end */

	/* Between ager_begin() and ager_end(). */
	bool measuring;
	struct histogram times; /* of the passes */
	struct number cpu_us;
};

/* Call ager_stop() afterwards, whether this fails or not. */
int ager_start(struct ager *ager, const struct aging_order *order, struct journal *journal,
	       struct error *err);
/* Takes in the passes made, without waiting. Fails if it cannot go on. */
int ager_check(struct ager *ager, struct error *err);
/* The two ends of a phase, and then the metrics of the time between them. */
void ager_begin(struct ager *ager);
void ager_end(struct ager *ager);
void ager_record(const struct ager *ager, struct result *result, const char *phase);
int ager_stop(struct ager *ager, struct error *err);

static inline bool ager_is_done(const struct ager *ager)
{
	return ager->wanted && ager->passes >= ager->wanted;
}

#endif
