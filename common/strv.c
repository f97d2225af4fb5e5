// SPDX-License-Identifier: MIT
/* Builds, splits and joins lists of strings. */
#include "common/strv.h"

#include <ctype.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/text.h"

static void adopt(struct strv *list, char *string)
{
	list->items = xrealloc(list->items, (list->count + 2) * sizeof(*list->items));
	list->items[list->count++] = string;
	list->items[list->count] = NULL;
}

void strv_add(struct strv *list, const char *string)
{
	adopt(list, xstrdup(string));
}

void strv_addf(struct strv *list, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	adopt(list, xvasprintf(format, args));
	va_end(args);
}

void strv_extend(struct strv *list, const char *const *strings)
{
	while (strings && *strings)
		strv_add(list, *strings++);
}

bool strv_contains(const struct strv *list, const char *string)
{
	for (size_t i = 0; i < list->count; i++)
		if (streq(list->items[i], string))
			return true;
	return false;
}

int strv_split(struct strv *list, const char *line, struct error *err)
{
	while (*(line += strspn(line, " \t"))) {
		auto_text struct text word = {};
		char quote = 0;

		for (; *line && (quote || !isblank((unsigned char)*line)); line++) {
			if (*line == quote)
				quote = 0;
			else if (!quote && (*line == '"' || *line == '\''))
				quote = *line;
			else
				text_add(&word, line, 1);
		}
		if (quote)
			return error_usage(err, "a %c is opened and never closed", quote);
		adopt(list, text_steal(&word));
	}
	return 0;
}

static bool needs_quotes(const char *word)
{
	for (const char *at = word; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr("%+,-./:=@_", *at))
			return true;
	return !*word;
}

char *strv_join(const struct strv *list)
{
	struct text line = {};

	for (size_t i = 0; i < list->count; i++) {
		const char *quote = needs_quotes(list->items[i]) ? "'" : "";

		text_addf(&line, "%s%s", i ? " " : "", quote);
		for (const char *at = list->items[i]; *at; at++) {
			if (*at == '\'')
				text_addf(&line, "'\"'\"'");
			else
				text_add(&line, at, 1);
		}
		text_addf(&line, "%s", quote);
	}
	return text_steal(&line);
}

char *strv_join_prose(const struct strv *list)
{
	struct text line = {};

	for (size_t i = 0; i < list->count; i++) {
		const char *joint = i + 1 < list->count ? ", " : " and ";

		text_addf(&line, "%s%s", i ? joint : "", list->items[i]);
	}
	return text_steal(&line);
}

void strv_split_list(struct strv *list, const char *line)
{
	json_auto_t *seen = json_object(); /* as a hash set */
	auto_free char *copy = xstrdup(line);

	for (size_t i = 0; i < list->count; i++)
		json_object_set_nocheck(seen, list->items[i], json_true());
	for (char *rest = copy, *name; (name = strsep(&rest, ", \t"));)
		if (*name && !json_object_get(seen, name) &&
		    !json_object_set_nocheck(seen, name, json_true()))
			strv_add(list, name);
}

void strv_free(struct strv *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i]);
	free(list->items);
	*list = (struct strv){};
}
