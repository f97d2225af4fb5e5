// SPDX-License-Identifier: MIT
#include "common/figure.h"

#include <inttypes.h>

#include "common/units.h"

bool figure_holds(struct figure figure)
{
	return strchr(figure.relation, figure.value < figure.bound ? '<' :
				       figure.value > figure.bound ? '>' :
								     '=');
}

json_t *figure_to_json(struct figure figure)
{
	return json_pack("{s:s, s:I, s:s, s:I, s:s, s:b}", "name", figure.name, "value",
			 (json_int_t)figure.value, "relation", figure.relation, "bound",
			 (json_int_t)figure.bound, "unit", figure.unit, "holds",
			 figure_holds(figure));
}

char *figure_format(const json_t *figure, const char *key)
{
	uint64_t value = json_get_count(figure, key);

	return streq(json_get_text(figure, "unit"), "bytes") ? xstrdup(format_size(value).s) :
							       xasprintf("%" PRIu64, value);
}

char *figure_describe(const json_t *figure)
{
	auto_free char *value = figure_format(figure, "value"),
		       *bound = figure_format(figure, "bound");

	return xasprintf("%s: %s, which %s %s %s", json_get_text(figure, "name"), value,
			 json_get_bool(figure, "holds") ? "is" : "should be",
			 json_get_text(figure, "relation"), bound);
}
