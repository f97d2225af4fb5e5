// SPDX-License-Identifier: MIT
#include "analysis/phase-notes.h"

#include <inttypes.h>

#include "common/figure.h"

#define NAME_WIDTH 26
#define VALUE_WIDTH 12

void phase_add_figures(struct text *out, const json_t *result, const json_t *phase)
{
	const char *workload = json_get_text(phase, "workload");
	json_t *reported = json_object_get(phase, "reported"), *item;
	size_t i;

	if (!reported || streq(workload, "os"))
		return;
	text_addf(out, "Phase %s: %s\n", json_get_text(phase, "name"), workload);
	json_array_foreach(reported, i, item) {
		const char *own = json_string_value(item) ?: "";
		auto_free char *name = xasprintf("%s.%s", json_get_text(phase, "name"), own);
		const json_t *metric = json_object_get(json_object_get(result, "metrics"), name);
		double value = json_get_real(metric, "value");

		if (metric)
			text_addf(out, "  %-*s %*.*f %s%s\n", NAME_WIDTH, own, VALUE_WIDTH,
				  json_is_real(json_object_get(metric, "value")) && value < 1e6 ?
					  3 :
					  0,
				  value, json_get_text(metric, "unit"),
				  json_get_bool(metric, "emulated") ? "  (emulated)" : "");
	}
	text_addf(out, "\n");
}

static const char *title_of(const char *name)
{
	static const char *const titles[][2] = { { "limit", "limit, against footprint" },
						 { "aging", "KVM asked to age its RAM" },
						 { "swap_ins", "its own swap-ins, pages" } };

	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		if (streq(titles[i][0], name))
			return titles[i][1];
	return name;
}

static void add_reclaim(struct text *out, const char *phase, const json_t *reclaim)
{
	const char *other = json_object_get(reclaim, "direct") ? "direct" : "cgroup";

	if (reclaim)
		text_addf(out,
			  "Reclaim in phase %s: %s (%" PRIu64 " pages by kswapd, %" PRIu64
			  " by %s reclaim)\n\n",
			  phase, json_get_text(reclaim, "kind"), json_get_count(reclaim, "kswapd"),
			  json_get_count(reclaim, other), other);
}

static void add_evidence(struct text *out, const char *phase, const char *of, const json_t *list)
{
	json_t *item;
	size_t i;

	json_array_foreach(list, i, item) {
		auto_free char *value = figure_format(item, "value"),
			       *bound = figure_format(item, "bound");
		uint64_t guest = json_get_count(item, "guest");

		if (!json_object_get(item, "guest") && !i)
			text_addf(out, "Evidence of %s in phase %s\n", of, phase);
		else if (!i || guest != json_get_count(json_array_get(list, i - 1), "guest"))
			text_addf(out, "Evidence of %s on guest %" PRIu64 " in phase %s\n", of,
				  guest, phase);
		text_addf(out, "  %-*s %*s %-2s %-9s %s\n", NAME_WIDTH,
			  title_of(json_get_text(item, "name")), VALUE_WIDTH, value,
			  json_get_text(item, "relation"), bound,
			  json_get_bool(item, "holds") ? "holds" : "DOES NOT HOLD");
	}
	if (list)
		text_addf(out, "\n");
}

void phase_add_notes(struct text *out, const json_t *phase)
{
	const char *name = json_get_text(phase, "name");
	const json_t *pressure = json_object_get(phase, "evidence");

	if (!json_get_bool(phase, "complete"))
		text_addf(out, "* Phase %s did not run to its end.\n\n", name);
	if (pressure)
		add_reclaim(out, name, json_object_get(phase, "reclaim"));
	/* A load's hits are in its table. */
	if (!pressure || json_object_get(phase, "workload"))
		add_evidence(out, name, "work", json_object_get(phase, "work"));
	add_evidence(out, name, "pressure", pressure);
}
