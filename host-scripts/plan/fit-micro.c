// SPDX-License-Identifier: MIT
#include "plan/fit-micro.h"

#include <inttypes.h>
#include <math.h>

#include "common/units.h"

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
	bool whole = size && value % GIB == 0;
	struct formatted out;

	snprintf(out.s, sizeof(out.s), "%" PRIu64 "%s",
		 value / (whole ? GIB :
			  size	? MIB :
				  1),
		 whole ? "G" :
		 size  ? "M" :
			 "");
	return out;
}

static void lower(struct edit *edit, const char *flag, uint64_t old, uint64_t most, bool size)
{
	if (old <= most || !micro_takes(&edit->phase->micro, flag))
		return;
	micro_args_set(&edit->args, flag, spell(most, size).s);
	strv_addf(&edit->scenario->fit_changes, "phase %s: --%s %s -> %s", edit->phase->name, flag,
		  spell(old, size).s, spell(most, size).s);
}

/* Without pressure it leaves half of the room, so that there is indeed none. */
static double most_memory(const struct plan *plan, const struct phase *phase,
			  const struct micro_fit *how)
{
	double room = (double)(phase->on_host ? how->host_room : how->guest_room);

	room *= phase->pressed ? fmax((double)plan->footprint / (double)plan->limit, 1) : 0.5;
	if (how->emulated && phase->micro.kind == MICRO_OS)
		return fmin(room, EMULATED_OS_MEMORY);
	return fmin(room, (double)how->most_memory);
}

static void fit_flags(struct edit *edit, double memory, const struct micro_fit *how)
{
	const struct micro_options *old = &edit->phase->micro;
	double share = fmin(memory / (double)edit->phase->footprint, 1);
	uint64_t unit =
		share < 1 ? MAX((uint64_t)((double)old->unit * share) / MIB, 1) * MIB : old->unit;

	if (!micro_takes(old, "unit"))
		lower(edit, "size", old->size, unit, true);
	else if (how->emulated)
		lower(edit, "size", old->size, ROUND_UP(EMULATED_ROUNDS * unit, MIB), true);
	lower(edit, "unit", old->unit, unit, true);
	lower(edit, "runtime", old->runtime, edit->scenario->duration ?: how->most_seconds, false);
	if (how->emulated)
		lower(edit, "tries", old->tries, EMULATED_TRIES, false);
}

int fit_micros(struct scenario *scenario, const struct plan *plan, const struct micro_fit *how,
	       struct error *err)
{
	for_each_phase(phase, plan) {
		const char *line = scenario->phases[phase - plan->phases].micro;
		auto_free char *key = xasprintf("phase.%s.micro", phase->name), *fitted = NULL;
		size_t changes = scenario->fit_changes.count;
		struct edit edit = { scenario, phase };

		if (!*line)
			continue;
		strv_split(&edit.args, line, err);
		fit_flags(&edit, most_memory(plan, phase, how), how);
		fitted = strv_join(&edit.args);
		strv_free(&edit.args);
		if (changes != scenario->fit_changes.count &&
		    scenario_change(scenario, key, fitted, "--fit", err))
			return -1;
	}
	return 0;
}
