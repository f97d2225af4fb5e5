// SPDX-License-Identifier: MIT
/* The VMM collects the dirty log, which must name each page written since the last time. */
#include "check/exact/model/oracle.h"
#include "check/exact/step/step.h"

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	return oracle_collect_log(model, err);
}

const struct step_kind collect_step = {
	"collect",
	FORMS({ "", "the VMM collects the dirty log", .gentle = true, .may_be_busy = true }),
	.weight = 5,
	.no_pages = true,
	.run = run,
};
