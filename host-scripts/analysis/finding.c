// SPDX-License-Identifier: MIT
/* Formats the figures of a comparison, and the sentence that gives one as a reason. */
#include "analysis/finding.h"

#include <stdio.h>

static PRINTF(2, 3) struct formatted unless_nan(double value, const char *format, ...)
{
	auto_free char *text = FORMAT_ARGS(format);
	struct formatted out;

	snprintf(out.s, sizeof(out.s), "%s", isnan(value) ? "-" : text);
	return out;
}

/* At most 11 characters, and at least five significant digits. */
struct formatted show_number(double value)
{
	double size = fabs(value);
	int decimals = size >= 100 ? 2 : size >= 1 ? 4 : size >= 0.1 ? 5 : 7;

	if (size >= 1e10 || (size < 1e-3 && size > 0))
		return unless_nan(value, "%.4e", value);
	return unless_nan(value, "%.*f", value == floor(value) || size >= 1e7 ? 0 : decimals,
			  value);
}

struct formatted show_short(double value)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T" };
	double size = fabs(value);
	size_t prefix = 0;

	if (size >= 999.5e12 || (size < 0.01 && size > 0))
		return unless_nan(value, "%.2g", value);
	while (size >= (prefix ? 999.5 : 99999.5)) {
		size /= 1000;
		prefix++;
	}
	if (size >= 99.95)
		return unless_nan(value, "%.0f%s", copysign(size, value), prefixes[prefix]);
	return unless_nan(value, "%.3g%s", copysign(size, value), prefixes[prefix]);
}

struct formatted show_count(struct number count)
{
	return unless_nan(count.known ? count.value : NAN, "%.0f", count.value);
}

/* At most 11 characters. */
struct formatted show_percent(double percent)
{
	return unless_nan(percent, fabs(percent) < 1e5 ? "%+.2f%%" : "%+.1e%%", percent);
}

struct formatted show_p(double p)
{
	return unless_nan(p, "%.2g", p);
}

/* It allows a gain, and also the loss of everything or a span of twice the base. */
static bool says_nothing(const struct side *side)
{
	return side->low < 0 && side->high > 0 &&
	       (side->high - side->low >= 200 || (side->never_negative && side->low < -100));
}

struct formatted show_interval(const struct side *side)
{
	double low = side->never_negative && side->low < -100 ? -100 : side->low;

	if (says_nothing(side) || (side->compared && isnan(side->p_mann_whitney)))
		return (struct formatted){ "too few runs" };
	return unless_nan(low, "%s to %s", show_percent(low).s, show_percent(side->high).s);
}

const char *show_judgement(const struct row *row, const struct side *side)
{
	if (!row->judged)
		return row->emulated ? "emulated" : "not judged";
	if (!side->compared)
		return "missing";
	return side->same ? "same" : judgement_names[side->judgement];
}

char *show_finding(const struct comparison *comparison, const struct contrast *contrast)
{
	const struct side *side = contrast->side;
	struct text out = {};

	text_addf(&out, "%s, %s against %s: %s", contrast->row->subject, side->label->name,
		  contrast->base->label->name,
		  side->compared ? show_judgement(contrast->row, side) : "one side lacks it");
	if (side->unmeasured || contrast->base->unmeasured)
		text_addf(&out, " (%s)", side->unmeasured ?: contrast->base->unmeasured);
	if (!side->compared)
		return text_steal(&out);
	if (isnan(side->mean_change))
		text_addf(&out, ", from 0 to %s", show_number(side->about.mean).s);
	else
		text_addf(&out, ", %s", show_percent(side->mean_change).s);
	if (!isnan(side->low))
		text_addf(&out, " (95%%: %s)", show_interval(side).s);
	if (isnan(side->p_adjusted))
		text_addf(&out, "; too few runs, as a test needs 2 a side");
	else
		text_addf(&out, ", p = %s", show_p(side->p_adjusted).s);
	if (side->runs_needed)
		text_addf(&out, "; too few runs, as a change of %.3g%% takes %s %zu a side",
			  fmax(fabs(side->mean_change), comparison->interest),
			  side->runs_needed < MOST_RUNS ? "about" : "at least", side->runs_needed);
	return text_steal(&out);
}
