// SPDX-License-Identifier: MIT
/* Judges one label's values of one metric by a gate. */
#include "analysis/gate-trial.h"

enum status gate_trial(const struct trial *trial, double percent)
{
	const struct side *side = trial->side;
	bool lower = streq(trial->row->better, "lower");
	double loss = lower ? side->mean_change : -side->mean_change,
	       most = lower ? side->high : -side->low;

	if (streq(trial->row->better, "neither") || trial->base->unmeasured)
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
