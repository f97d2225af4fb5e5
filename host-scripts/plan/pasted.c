// SPDX-License-Identifier: MIT
#include "plan/pasted.h"

static bool is_quoting(const char *word)
{
	return *word && !word[strspn(word, ">")];
}

/* "$", or "GUEST $". */
static size_t skip_prompt(const struct strv *all, size_t at)
{
	for (size_t i = at; i < MIN(at + 2, all->count) && all->items[i][0] != '-'; i++)
		if (streq(all->items[i], "$"))
			return i + 1;
	return at;
}

int pasted_split(struct strv *words, const char *line, const char *programs, struct error *err)
{
	auto_strv struct strv all = {};
	auto_strv struct strv names = {};
	size_t at = 0;

	if (strv_split(&all, line, err))
		return -1;
	strv_split_list(&names, programs);
	while (at < all.count && is_quoting(all.items[at]))
		at++;
	at = skip_prompt(&all, at);
	at += at < all.count && strv_contains(&names, basename(all.items[at]));
	for (; at < all.count; at++) {
		const char *word = all.items[at], *next = all.items[at + 1] ?: "";

		if (!streq(word, "\\") && !(is_quoting(word) && (*next == '-' || is_quoting(next))))
			strv_add(words, word);
	}
	return 0;
}
