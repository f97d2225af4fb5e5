// SPDX-License-Identifier: MIT
/* A measured value beside its bound. */
#include "common/evidence.h"

#include <inttypes.h>

#include "common/units.h"

#define OWN(...) FIELD(struct evidence, __VA_ARGS__)

const struct schema evidence_schema =
	SCHEMA(struct evidence, OWN(guest), OWN(name, REQUIRED), OWN(value),
	       OWN(relation, REQUIRED), OWN(bound), OWN(unit, REQUIRED), OWN(holds, WRITTEN),
	       OWN(expected), OWN(counter), OWN(text));

bool evidence_holds(const struct evidence *evidence)
{
	if (evidence->value == evidence->bound)
		return strchr(evidence->relation, '=');
	return strchr(evidence->relation, evidence->value < evidence->bound ? '<' : '>');
}

struct evidence *evidence_add(evidence_list *list, struct evidence evidence)
{
	struct evidence *copy = list_add(list);

	*copy = evidence;
	copy->name = xstrdup(evidence.name);
	copy->relation = xstrdup(evidence.relation);
	copy->unit = xstrdup(evidence.unit);
	copy->counter = evidence.counter ? xstrdup(evidence.counter) : NULL;
	copy->text = evidence.text ? xstrdup(evidence.text) : NULL;
	copy->holds = evidence_holds(copy);
	return copy;
}

char *evidence_format(const struct evidence *evidence, uint64_t number)
{
	return streq(evidence->unit, "bytes") ? xstrdup(format_size(number).s) :
						xasprintf("%" PRIu64, number);
}

char *evidence_describe(const struct evidence *evidence)
{
	auto_free char *value = evidence_format(evidence, evidence->value);
	auto_free char *bound = evidence_format(evidence, evidence->bound);

	if (evidence->text && evidence_holds(evidence))
		return xstrdup(evidence->text);
	return xasprintf("%s: %s, which %s %s %s", evidence->name, value,
			 evidence_holds(evidence) ? "is" : "should be", evidence->relation, bound);
}
