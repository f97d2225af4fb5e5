// SPDX-License-Identifier: MIT
/* Changing one flag in a command line, and leaving the others as they were typed. */
#include "common/text.h"
#include "loadgen/memcached/flags.h"

/*
 * Returns the word less @name's flag, or NULL if nothing is left of it. If the next word is the
 * value of one of its flags, *@owner becomes that flag.
 */
static char *strip_long(const char *word, const char *name, const struct flag **owner)
{
	auto_free char *typed = xasprintf("%.*s", (int)strcspn(word + 2, "="), word + 2);
	struct error unused;
	const struct flag *flag = flag_by_name(typed, &unused);

	if (flag && flag->argument && !strchr(word, '='))
		*owner = flag;
	return flag && streq(flag->name, name) ? NULL : xstrdup(word);
}

static char *strip_letters(const char *word, const char *name, const struct flag **owner)
{
	auto_text struct text kept = {};
	struct error unused;

	for (const char *at = word + 1; *at; at++) {
		const struct flag *flag = flag_by_letter(*at, &unused);
		bool takes_rest = !flag || flag->argument;

		if (!flag || !streq(flag->name, name))
			text_add(&kept, at, takes_rest ? strlen(at) : 1);
		if (!takes_rest)
			continue;
		*owner = at[1] ? NULL : flag;
		break;
	}
	return kept.length ? xasprintf("-%s", kept.data) : NULL;
}

void load_args_set(struct strv *args, const char *name, const char *value)
{
	const struct flag *owner = NULL;
	struct strv edited = {};

	for (size_t i = 0; i < args->count; i++) {
		const char *word = args->items[i];
		auto_free char *kept = NULL;

		if (owner || word[0] != '-') {
			kept = owner && streq(owner->name, name) ? NULL : xstrdup(word);
			owner = NULL;
		} else {
			kept = (word[1] == '-' ? strip_long : strip_letters)(word, name, &owner);
		}
		if (kept)
			strv_add(&edited, kept);
	}
	if (value)
		strv_addf(&edited, "--%s%s%s", name, *value ? "=" : "", value);
	strv_free(args);
	*args = edited;
}
