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

struct scanner {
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

static void start_anew(struct scanner *scanner)
{
	text_free(&scanner->head);
	scanner->in_body = scanner->changed = false;
}

static void end_definition(struct scanner *scanner)
{
	auto_free char *name = scanner->changed ? function_name(text_str(&scanner->head)) : NULL;
	auto_free char *whole = name ? xasprintf("%s:%s", scanner->file, name) : NULL;

	/* Each branch of an #if may define it. */
	if (whole && !strv_contains(scanner->functions, whole))
		strv_add(scanner->functions, whole);
	start_anew(scanner);
}

/* The kernel's comments have a star at the start of each line. */
static bool is_code(const char *line)
{
	const char *text = line + strspn(line, " \t");

	return *text && !skip_prefix(text, "/*") && !skip_prefix(text, "//") &&
	       !skip_prefix(line, " *");
}

/* @line is one of the new file's. */
static void take_line(struct scanner *scanner, const char *line, bool added)
{
	bool directive = scanner->in_macro || *line == '#';

	scanner->in_macro = directive && has_suffix(line, "\\");
	if (scanner->in_body) {
		scanner->changed |= added;
		if (*line == '}' && !directive)
			end_definition(scanner);
		return;
	}
	if (!*line)
		start_anew(scanner);
	if (directive || !is_code(line))
		return;
	/* A macro that needs no semicolon may stand on the line before. */
	if (isalpha((unsigned char)*line) && has_suffix(text_str(&scanner->head), ") ") &&
	    isupper((unsigned char)*scanner->head.data))
		start_anew(scanner);
	scanner->changed |= added;
	text_addf(&scanner->head, "%s ", line);
	if (!strchr(line, '{') && strchr(line, ';'))
		start_anew(scanner);
	else if (strchr(line, '{') && strchr(line, '}'))
		end_definition(scanner);
	else
		scanner->in_body = strchr(line, '{');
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
	struct scanner scanner = { functions };
	bool in_hunk = false;

	for_each_line(at, diff) {
		auto_free char *line = xasprintf("%.*s", (int)strcspn(at, "\n"), at);

		if (skip_prefix(line, "diff ") || *line == '@') {
			in_hunk = *line == '@' && scanner.file;
			scanner.in_macro = false;
			start_anew(&scanner);
		} else if (!in_hunk && skip_prefix(line, "+++ ")) {
			replace_string(&scanner.file, skip_prefix(line, "+++ b/"));
		} else if (in_hunk && *line == '-') {
			scanner.changed |= scanner.head.length;
		} else if (in_hunk && (*line == '+' || *line == ' ')) {
			take_line(&scanner, line + 1, *line == '+');
		}
	}
	start_anew(&scanner);
	free(scanner.file);
}
