// SPDX-License-Identifier: MIT
/* Judges one label's values of one metric by a gate. */
#include "analysis/gate-contrast.h"

enum status gate_contrast(const struct contrast *contrast, double percent)
{
	const struct side *side = contrast->side;
	bool lower = streq(contrast->row->better, "lower");
	double loss = lower ? side->mean_change : -side->mean_change,
	       most = lower ? side->high : -side->low;

	if (streq(contrast->row->better, "neither") || contrast->base->unmeasured)
		return STATUS_SKIP;
	if (isnan(side->p_adjusted))
		return STATUS_INVALID;
	/* From a base of 0, any loss is beyond every percentage. */
	if (side->judgement == WORSE && !(loss < percent))
		return STATUS_FAIL;
	if (isnan(side->p_welch))
		return loss <= 0 || loss < percent ? STATUS_PASS : STATUS_INVALID;
	if (side->judgement == BETTER || side->detectable <= percent || most < percent)
		return STATUS_PASS;
	return STATUS_INVALID;
}
