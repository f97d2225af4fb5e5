// SPDX-License-Identifier: MIT
#include "analysis/gate.h"

#include <math.h>

#include "analysis/report/words.h"

enum status gate_side(const struct row *row, size_t index, double percent)
{
	const struct side *side = &row->sides[index];
	bool lower = streq(row->better, "lower");
	double loss = lower ? side->mean_change : -side->mean_change,
	       most = lower ? side->high : -side->low;

	if (!row->judged || streq(row->better, "neither"))
		return STATUS_SKIP;
	if (isnan(side->p_adjusted))
		return STATUS_INVALID;
	/* From a base of 0, any loss is beyond every percentage. */
	if (side->outcome == WORSE && !(loss < percent))
		return STATUS_FAIL;
	if (isnan(side->p_welch))
		return loss <= 0 || loss < percent ? STATUS_PASS : STATUS_INVALID;
	if (side->outcome == BETTER || percent == 0 || side->blind <= percent || most < percent)
		return STATUS_PASS;
	return STATUS_INVALID;
}

static bool judge_side(const struct comparison *comparison, const struct row *row, size_t side,
		       double percent, struct result *verdict)
{
	enum status status = gate_side(row, side, percent);
	auto_free char *finding = words_finding(comparison, row, side);

	if (status == STATUS_FAIL)
		result_judge(verdict, status, "%s", finding);
	if (status == STATUS_INVALID)
		result_judge(verdict, status, "a regression of %g%% could not have been seen: %s",
			     percent, finding);
	return status != STATUS_SKIP;
}

void gate_judge(const struct comparison *comparison, double percent, struct result *verdict)
{
	bool any = false;

	if (comparison->labels.count < 2) {
		result_judge(
			verdict, STATUS_INVALID,
			"a comparison needs runs that count under two labels, and there are %zu\n  name them with run --label, or give the inputs as LABEL=PATH",
			comparison->labels.count);
		return;
	}
	if (percent < 0)
		return;
	for_each_row(row, comparison)
		for (size_t i = 1; i < comparison->labels.count; i++)
			any |= judge_side(comparison, row, i, percent, verdict);
	if (!any)
		result_judge(
			verdict, STATUS_INVALID,
			"no regression could have been seen: no judged metric has a direction, and emulated times are never judged");
}
