// SPDX-License-Identifier: MIT
/* Parses, prints and counts sets of CPUs or nodes. */
#include "support/idset.h"

#include "common/text.h"
#include "common/units.h"

unsigned int idset_next(const struct idset *set, unsigned int id)
{
	while (id < MAX_IDS && !idset_has(set, id))
		id = set->bits[id / LONG_BIT] ? id + 1 : ROUND_UP(id + 1, LONG_BIT);
	return id;
}

unsigned int idset_count(const struct idset *set)
{
	unsigned int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(set->bits); i++)
		count += __builtin_popcountl(set->bits[i]);
	return count;
}

int idset_parse(struct idset *set, const char *list, struct error *err)
{
	auto_free char *copy = xstrdup(list);
	char *rest = copy;

	*set = (struct idset){};
	for (char *high; (high = strsep(&rest, ", \t"));) {
		const char *low = *high ? strsep(&high, "-") : NULL;
		uint64_t first, last;

		if (!low)
			continue;
		if (parse_count(low, 0, MAX_IDS - 1, &first, err) ||
		    parse_count(high ?: low, first, MAX_IDS - 1, &last, err))
			return -1;
		while (first <= last)
			idset_add(set, first++);
	}
	return 0;
}

char *idset_format(const struct idset *set)
{
	struct text list = {};

	for_each_id(id, set) {
		unsigned int first = id;

		while (idset_has(set, id + 1))
			id++;
		text_addf(&list, "%s%u", list.length ? "," : "", first);
		if (id > first)
			text_addf(&list, "-%u", id);
	}
	return text_steal(&list);
}
