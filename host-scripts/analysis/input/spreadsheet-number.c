// SPDX-License-Identifier: MIT
#include "analysis/input/spreadsheet-number.h"

#include <math.h>

#include "common/text.h"

#define DIGITS "0123456789"

/* A blank, either apostrophe, a narrow blank; or the mark that is not @mark. */
static const char *skip_grouper(const char *at, char mark)
{
	static const char *const groupers[] = { " ", "'", "\u2019", "\u202f" };

	if (*at == (mark == '.' ? ',' : '.'))
		return at + 1;
	for (size_t i = 0; i < ARRAY_SIZE(groupers); i++)
		if (skip_prefix(at, groupers[i]))
			return skip_prefix(at, groupers[i]);
	return NULL;
}

static const char *take_digits(struct text *plain, const char *at)
{
	size_t count = strspn(at, DIGITS);

	text_add(plain, at, count);
	return at + count;
}

bool number_parse(const char *text, char mark, double *value)
{
	const char *minus = skip_prefix(text, "-") ?: skip_prefix(text, "\u2212");
	const char *first = minus ?: text + (*text == '+'), *at, *group;
	auto_text struct text plain = {};
	char *end;

	at = take_digits(&plain, first);
	if (at > first && at <= first + 3 && *first != '0')
		while ((group = skip_grouper(at, mark)) && strspn(group, DIGITS) == 3)
			at = take_digits(&plain, group);
	if (*at == mark) {
		text_add(&plain, ".", 1);
		at = take_digits(&plain, at + 1);
	}
	if (*at && !strchr("eE", *at))
		return false;
	text_addf(&plain, "%s", at);
	*value = (minus ? -1 : 1) * strtod(plain.data, &end);
	return plain.length && !*end && isfinite(*value);
}

char number_mark(const char *text)
{
	double unused;
	bool point = number_parse(text, '.', &unused), comma = number_parse(text, ',', &unused);

	return (char)(point == comma ? 0 : point ? '.' : ',');
}

bool number_is_ambiguous(const char *text)
{
	double point, comma;

	return number_parse(text, '.', &point) && number_parse(text, ',', &comma) && point != comma;
}
