// SPDX-License-Identifier: MIT
/* Parses, prints and edits command lines by a table of flags. */
#include "common/flags.h"

#include <stdio.h>

#include "common/text.h"
#include "common/units.h"

#define for_each_flag(it, flags) \
	for (const struct flag *(it) = (flags); (it)->name || (it)->help; (it)++)

/* A place in a command line, and the flag that was read last. */
struct cursor {
	char *const *next;
	const char *letters; /* what is left of a word such as -abc, or NULL */
	const struct flag *flag;
	const char *value;
};

int flag_set_true(const struct flag *flag, const char *text, void *field, struct error *err)
{
	*(bool *)field = true;
	return 0;
}

int flag_set_text(const struct flag *flag, const char *text, void *field, struct error *err)
{
	*(const char **)field = text;
	return 0;
}

int flag_set_list(const struct flag *flag, const char *text, void *field, struct error *err)
{
	strv_add(field, text);
	return 0;
}

int flag_set_count(const struct flag *flag, const char *text, void *field, struct error *err)
{
	return parse_count(text, flag->min, flag->max, field, err);
}

/* Returns what follows @name in the list @names, or NULL if it is not there. */
static const char *find_listed(const char *names, const char *name)
{
	for (const char *at = names; at && *at; at += strcspn(at, " "), at += strspn(at, " ")) {
		const char *rest = skip_prefix(at, name);

		if (rest && (!*rest || *rest == ' ' || *rest == '.'))
			return rest;
	}
	return NULL;
}

static bool is_taken(const struct flag_parser *parser, const struct flag *flag)
{
	return !parser->only || flag->always || find_listed(parser->only, flag->name);
}

static bool may_repeat(const struct flag_parser *parser, const struct flag *flag)
{
	return !flag->argument || flag->repeats || parser->last_wins ||
	       skip_prefix(find_listed(parser->only, flag->name) ?: "", "...");
}

/* The order in which flags get an abbreviation. */
enum rank {
	TAKEN,
	NEWER,
	NOT_TAKEN
};

/* Unless *@found is set, looks for the one flag of @rank whose name starts with @start. */
static int expand(const struct flag_parser *parser, const char *start, enum rank rank,
		  const struct flag **found, struct error *err)
{
	auto_text struct text names = {};
	size_t count = 0;

	if (*found)
		return 0;
	for_each_flag(flag, parser->flags) {
		if (!flag->name || !skip_prefix(flag->name, start) ||
		    rank != (!is_taken(parser, flag) ? NOT_TAKEN :
			     flag->newer	     ? NEWER :
						       TAKEN))
			continue;
		text_addf(&names, "%s--%s", count++ ? ", " : "", flag->name);
		*found = flag;
	}
	return count > 1 ? error_usage(err, "--%s could mean %s", start, names.data) : 0;
}

/* @typed is "--NAME" or "-L". */
static const struct flag *find_flag(const struct flag_parser *parser, const char *typed,
				    bool is_long, struct error *err)
{
	const struct flag *found = NULL;

	for_each_flag(flag, parser->flags)
		if (is_long ? flag->name && streq(flag->name, typed + 2) : flag->letter == typed[1])
			return flag;
	if (parser->refuse && parser->refuse(typed, true, err))
		return NULL;
	if (is_long && (expand(parser, typed + 2, TAKEN, &found, err) ||
			(!found && parser->refuse && parser->refuse(typed, false, err)) ||
			expand(parser, typed + 2, NEWER, &found, err) ||
			expand(parser, typed + 2, NOT_TAKEN, &found, err)))
		return NULL;
	if (!found)
		error_usage(err, "unknown flag %.60s%s", typed, parser->hint ?: "");
	return found;
}

/* Reads one flag, and its value if there is one. It moves on after a failure too. */
static int scan(const struct flag_parser *parser, struct cursor *cursor, struct error *err)
{
	const char *at = cursor->letters ?: *cursor->next++ + 1;
	bool is_long = !cursor->letters && *at == '-';
	const char *end = is_long ? strchrnul(at, '=') : at + 1;
	auto_free char *typed = xasprintf("-%.*s", (int)(end - at), at);

	cursor->letters = cursor->value = NULL;
	cursor->flag = find_flag(parser, typed, is_long, err);
	if (!cursor->flag)
		return -1;
	if (*end && !is_long && !cursor->flag->argument)
		cursor->letters = end;
	else if (*end)
		cursor->value = end + is_long;
	else if (cursor->flag->argument && *cursor->next)
		cursor->value = *cursor->next++;
	return 0;
}

static int apply(const struct flag_parser *parser, const struct flag *flag, const char *value,
		 void *options, struct strv *given, struct error *err)
{
	if (!is_taken(parser, flag))
		return error_usage(err, "%s takes no --%s", parser->command, flag->name);
	if (!flag->argument && value)
		return error_usage(err, "--%s takes no value", flag->name);
	if (flag->argument && (!value || (!*value && !flag->may_be_empty)))
		return error_usage(err, "--%s needs a value: %s", flag->name, flag->argument);
	if (!strv_contains(given, flag->name))
		strv_add(given, flag->name);
	else if (!may_repeat(parser, flag))
		return error_usage(err, "--%s is given twice; keep one", flag->name);
	if (flag->set(flag, value, (char *)options + flag->offset, err))
		return error_wrap(err, "--%s", flag->name);
	return 0;
}

/* Moves the words before the next flag into @words. Returns false at the end of the flags. */
static bool reach_flag(struct cursor *cursor, struct strv *words)
{
	if (cursor->letters)
		return true;
	while (*cursor->next && (**cursor->next != '-' || streq(*cursor->next, "-")))
		strv_add(words, *cursor->next++);
	return *cursor->next && !streq(*cursor->next, "--");
}

static char *const no_args[] = { NULL };

int flags_parse(const struct flag_parser *parser, char *const *args, void *options,
		struct command_line *line, struct error *err)
{
	struct cursor cursor = { args ?: no_args };

	while (reach_flag(&cursor, &line->words))
		if (scan(parser, &cursor, err) ||
		    apply(parser, cursor.flag, cursor.value, options, &line->given, err))
			return -1;
	line->rest = *cursor.next ? cursor.next + 1 : NULL;
	return 0;
}

void command_line_free(struct command_line *line)
{
	strv_free(&line->given);
	strv_free(&line->words);
}

void flags_free(const struct flag *flags, void *options)
{
	for_each_flag(flag, flags)
		if (flag->set == flag_set_list)
			strv_free((struct strv *)((char *)options + flag->offset));
}

bool flags_takes(const struct flag_parser *parser, const char *name)
{
	for_each_flag(flag, parser->flags)
		if (flag->name && streq(flag->name, name))
			return is_taken(parser, flag);
	return false;
}

void flags_print_help(const struct flag_parser *parser, int width, bool align)
{
	for_each_flag(flag, parser->flags) {
		const char letter[] = { '-', flag->letter, ',', ' ', '\0' };
		auto_free char *usage = NULL;

		if (!flag->name)
			printf("\n%s:\n", flag->help);
		if (!flag->name || !flag->help || !is_taken(parser, flag))
			continue;
		usage = xasprintf("%*s--%s %s", align ? 4 : 0, flag->letter ? letter : "",
				  flag->name, flag->argument ?: "");
		printf("  %-*s  %s\n", width, usage, flag->help);
	}
}

/* Copies the next word of flags to @kept, and a value after it, but not the flag @name. */
static void copy_without(const struct flag_parser *parser, struct cursor *cursor, const char *name,
			 struct strv *kept)
{
	char *const *word = cursor->next;
	auto_text struct text others = {};
	struct error unused;
	bool matches;

	do {
		const char *at = cursor->letters ?: *word + 1;

		matches = !scan(parser, cursor, &unused) && streq(cursor->flag->name, name);
		if (!matches)
			text_add(&others, at, cursor->letters ? 1 : strlen(at));
	} while (cursor->letters);
	if (others.length)
		strv_addf(kept, "-%s", others.data);
	if (!matches && cursor->next > word + 1)
		strv_add(kept, word[1]);
}

void flags_replace(const struct flag_parser *parser, struct strv *args, const char *name,
		   const char *const *replacement)
{
	struct cursor cursor = { args->items ?: no_args };
	struct strv kept = {};

	while (reach_flag(&cursor, &kept))
		copy_without(parser, &cursor, name, &kept);
	strv_extend(&kept, replacement);
	strv_extend(&kept, (const char *const *)cursor.next);
	strv_free(args);
	*args = kept;
}
