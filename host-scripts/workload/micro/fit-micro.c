// SPDX-License-Identifier: MIT
/* Scales the flags of kvmpress-micro to a machine. docs/scenarios.md gives the rules. */
#include <inttypes.h>
#include <math.h>

#include "workload/micro/micro.h"

#define EMULATED_ROUNDS 2
#define EMULATED_OS_MEMORY (8 * MIB)
#define EMULATED_TRIES 3

struct edit {
	struct scenario *scenario;
	const struct phase *phase;
	struct strv args;
};

static struct formatted spell(uint64_t value, bool size)
{
	struct formatted out;

	if (size && value % GIB == 0)
		snprintf(out.s, sizeof(out.s), "%" PRIu64 "G", value / GIB);
	else
		snprintf(out.s, sizeof(out.s), "%" PRIu64 "%s", size ? value / MIB : value,
			 size ? "M" : "");
	return out;
}

static void lower(struct edit *edit, const char *flag, uint64_t old, uint64_t most, bool size)
{
	if (old <= most || !micro_takes(micro_of(edit->phase), flag))
		return;
	micro_args_set(&edit->args, flag, spell(most, size).s);
	strv_addf(&edit->scenario->fit_changes, "phase %s: --%s %s -> %s", edit->phase->name, flag,
		  spell(old, size).s, spell(most, size).s);
}

/* Without pressure it leaves half of the memory free, so that there is indeed none. */
static double most_memory(const struct fit *fit, const struct workplan *work,
			  const struct phase *phase)
{
	double most = (double)(phase->on_host ? fit->host_available : fit->guest_available);

	most *= phase->under_pressure ? fmax((double)work->footprint / (double)work->limit, 1) :
					0.5;
	if (!fit->emulated)
		return most;
	return fmin(most,
		    micro_of(phase)->kind == MICRO_OS ? EMULATED_OS_MEMORY : EMULATED_FOOTPRINT);
}

static void fit_flags(struct edit *edit, double memory, bool emulated)
{
	uint64_t seconds = emulated ? EMULATED_SECONDS : UINT64_MAX;
	const struct micro_options *old = micro_of(edit->phase);
	double share = fmin(memory / (double)edit->phase->footprint, 1);
	uint64_t unit =
		share < 1 ? MAX((uint64_t)((double)old->unit * share) / MIB, 1) * MIB : old->unit;

	if (!micro_takes(old, "unit"))
		lower(edit, "size", old->size, unit, true);
	else if (emulated)
		lower(edit, "size", old->size, ROUND_UP(EMULATED_ROUNDS * unit, MIB), true);
	lower(edit, "unit", old->unit, unit, true);
	lower(edit, "runtime", old->runtime, edit->scenario->duration ?: seconds, false);
	if (emulated)
		lower(edit, "tries", old->tries, EMULATED_TRIES, false);
}

int micro_fit(struct fit *fit, const struct workplan *work, struct error *err)
{
	int result = 0;

	list_for_each(phase, &work->phases) {
		size_t before = fit->scenario->fit_changes.count;
		struct edit edit = { fit->scenario, phase };

		if (result || phase->workload != &micro_workload)
			continue;
		strv_split(&edit.args, phase->written->command->value, err);
		fit_flags(&edit, most_memory(fit, work, phase), fit->emulated);
		fit->resized |= fit->scenario->fit_changes.count > before;
		result = fit_rewrite(fit, phase, &edit.args, before, err);
		strv_free(&edit.args);
	}
	return result;
}
