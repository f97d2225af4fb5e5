// SPDX-License-Identifier: MIT
/*
 * Finds functions by the kernel's coding style, and does not parse C: a function's head starts in
 * the first column, and the brace that closes it stands there too.
 */
#include "kernel/changes.h"

#include <ctype.h>

#include "arch/arch.h"
#include "common/text.h"

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

struct diff_reader {
	struct strv *functions;
	char *file;
	struct text head; /* the lines of a definition up to its opening brace */
	bool in_body, in_macro, changed;
};

/* These may stand before a function's name, and take arguments as it does. */
static bool is_attribute(const char *word)
{
	for_each_entry(name, STRINGS("__attribute__", "__printf", "__scanf", "__alloc_size",
				     "__realloc_size", "__aligned", "__section", "__assume_aligned",
				     "__diagnose_as", "__nonnull_args", "typeof", "__typeof__"))
		if (streq(word, name))
			return true;
	return false;
}

/* The first word that a parenthesis follows. NULL if @head is that of a type or a variable. */
static char *function_name(const char *head)
{
	for (const char *at = head; *at && !strchr("=[{", *at); at++) {
		int length = (int)strspn(at, WORD_CHARACTERS);
		auto_free char *word = xasprintf("%.*s", length, at);

		at += length - !!length;
		if (!length || at[1] != '(' || is_attribute(word))
			continue;
		if (!skip_prefix(word, "SYSCALL_DEFINE"))
			return xstrdup(word);
		return xasprintf("__do_sys_%.*s", (int)strspn(at + 2, WORD_CHARACTERS), at + 2);
	}
	return NULL;
}

static void start_anew(struct diff_reader *reader)
{
	text_free(&reader->head);
	reader->in_body = reader->changed = false;
}

static void end_definition(struct diff_reader *reader)
{
	auto_free char *name = reader->changed ? function_name(text_str(&reader->head)) : NULL;
	auto_free char *whole = name ? xasprintf("%s:%s", reader->file, name) : NULL;

	/* Each branch of an #if may define it. */
	if (whole && !strv_contains(reader->functions, whole))
		strv_add(reader->functions, whole);
	start_anew(reader);
}

/* The kernel's comments have a star at the start of each line. */
static bool is_code(const char *line)
{
	const char *text = line + strspn(line, " \t");

	return *text && !skip_prefix(text, "/*") && !skip_prefix(text, "//") &&
	       !skip_prefix(line, " *");
}

/* @line is one of the new file's. */
static void take_line(struct diff_reader *reader, const char *line, bool added)
{
	bool directive = reader->in_macro || *line == '#';

	reader->in_macro = directive && has_suffix(line, "\\");
	if (reader->in_body) {
		reader->changed |= added;
		if (*line == '}' && !directive)
			end_definition(reader);
		return;
	}
	if (!*line)
		start_anew(reader);
	if (directive || !is_code(line))
		return;
	/* A macro that needs no semicolon may stand on the line before. */
	if (isalpha((unsigned char)*line) && has_suffix(text_str(&reader->head), ") ") &&
	    isupper((unsigned char)*reader->head.data))
		start_anew(reader);
	reader->changed |= added;
	text_addf(&reader->head, "%s ", line);
	if (!strchr(line, '{') && strchr(line, ';'))
		start_anew(reader);
	else if (strchr(line, '{') && strchr(line, '}'))
		end_definition(reader);
	else
		reader->in_body = strchr(line, '{');
}

/*
 *	diff --git a/mm/vmscan.c b/mm/vmscan.c
 *	--- a/mm/vmscan.c
 *	+++ b/mm/vmscan.c
 *	@@ -1,7600 +1,7601 @@
 *	 // SPDX-License-Identifier: GPL-2.0
 */
void changes_list_functions(const char *diff, struct strv *functions)
{
	struct diff_reader reader = { functions };
	bool in_hunk = false;

	for_each_line(at, diff) {
		auto_free char *line = xasprintf("%.*s", (int)strcspn(at, "\n"), at);

		if (skip_prefix(line, "diff ") || *line == '@') {
			in_hunk = *line == '@' && reader.file;
			reader.in_macro = false;
			start_anew(&reader);
		} else if (!in_hunk && skip_prefix(line, "+++ ")) {
			replace_string(&reader.file, skip_prefix(line, "+++ b/"));
		} else if (in_hunk && *line == '-') {
			reader.changed |= reader.head.length;
		} else if (in_hunk && (*line == '+' || *line == ' ')) {
			take_line(&reader, line + 1, *line == '+');
		}
	}
	start_anew(&reader);
	free(reader.file);
}
