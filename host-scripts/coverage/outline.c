// SPDX-License-Identifier: MIT
/* Splits a source file into lines, blanks its comments, and finds its directives and macros. */
#include "coverage/outline.h"

#include <ctype.h>

#include "common/text.h"

#define DEEPEST_IF 64

static bool is_in_word(char c)
{
	return isalnum((unsigned char)c) || c == '_';
}

size_t word_length(const char *text)
{
	size_t length = 0;

	while (is_in_word(text[length]))
		length++;
	return length;
}

bool starts_with_word(const char *text, const char *word)
{
	return skip_prefix(text, word) && word_length(text) == strlen(word);
}

bool has_word(const char *text, const char *word)
{
	for (const char *at = text; *word && (at = strstr(at, word)); at++)
		if ((at == text || !is_in_word(at[-1])) && starts_with_word(at, word))
			return true;
	return false;
}

/* What continues a line stays, since a macro goes on through its comments. */
static void blank(char *from, const char *to, bool in_directive)
{
	for (; from < to; from++)
		if (*from != '\n')
			*from = in_directive && from + 1 < to && from[1] == '\n' ? '\\' : ' ';
}

/* One that is not closed, as in an assembler's comment, ends with its line. */
static char *end_of_literal(char *quote)
{
	char *at = quote + 1;

	while (*at && *at != *quote && *at != '\n')
		at += 1 + (*at == '\\' && at[1]);
	return at;
}

static void blank_comments(char *text)
{
	bool in_directive = *skip_blanks(text) == '#';

	for (char *at = text, *end; *at; at = end) {
		end = at + 1;
		if (*at == '\n' && (at == text || at[-1] != '\\')) {
			in_directive = *skip_blanks(end) == '#';
		} else if (*at == '/' && at[1] == '*') {
			end = strstr(at + 2, "*/");
			end = end ? end + 2 : strchr(at, '\0');
			blank(at, end, in_directive);
		} else if (*at == '/' && at[1] == '/') {
			blank(at, end = strchrnul(at, '\n'), false);
		} else if (*at == '"' || *at == '\'') {
			blank(at + 1, end = end_of_literal(at), in_directive);
			end += *end == *at;
		}
	}
}

static void split_lines(struct outline *outline)
{
	char *rest = outline->text;

	for_each_line(line, outline->text)
		outline->count++;
	outline->lines = xcalloc(outline->count + 2, sizeof(*outline->lines));
	for (size_t i = 0; i <= outline->count + 1; i++)
		outline->lines[i] =
			(struct source_line){ i && i <= outline->count ? strsep(&rest, "\n") : "",
					      .first = i, .last = i };
}

/* "do {" and "} while (0)" only hold a macro together. */
static bool says_something(const char *text)
{
	for (const char *at = text; *at; at += word_length(at) ?: 1)
		if (word_length(at) && !starts_with_word(at, "do") &&
		    !starts_with_word(at, "else") && !skip_prefix(at, "while (0)"))
			return true;
		else if (skip_prefix(at, "while (0)"))
			at += strlen("while (");
	return false;
}

static void take_macro(struct outline *outline, const char *name, size_t first, size_t last)
{
	struct definition *macro = list_add(&outline->definitions);
	size_t length = word_length(name);

	*macro = (struct definition){ xasprintf("%.*s", (int)length, name), first, last, true,
				      name[length] == '(' };
	for (size_t i = first; i <= last; i++) {
		struct source_line *line = &outline->lines[i];

		line->kind = says_something(line->text) ? KIND_MACRO : KIND_NONE;
		line->owner = macro;
	}
}

static void read_directives(struct outline *outline)
{
	size_t guards[DEEPEST_IF] = {}, depth = 0;

	for (size_t first = 1, last; first <= outline->count; first = last + 1) {
		const char *text = skip_blanks(outline->lines[first].text);
		const char *word = *text == '#' ? skip_blanks(text + 1) : "";

		for (last = first; *text == '#' && last < outline->count; last++)
			if (!has_suffix(outline->lines[last].text, "\\"))
				break;
		for (size_t i = first; i <= last; i++)
			outline->lines[i] = (struct source_line){
				outline->lines[i].text, KIND_NONE,   first, last,
				guards[depth],		*text == '#'
			};
		if (skip_prefix(word, "if") && depth + 1 < DEEPEST_IF)
			guards[++depth] = first;
		else if (skip_prefix(word, "el") && depth)
			guards[depth] = first;
		else if (starts_with_word(word, "endif") && depth)
			depth--;
		else if (starts_with_word(word, "define"))
			take_macro(outline, skip_blanks(word + strlen("define")), first, last);
	}
}

/* A label and an assembler's directive are no instructions. */
static void find_instructions(struct outline *outline)
{
	for (size_t i = 1; i <= outline->count; i++) {
		struct source_line *line = &outline->lines[i];
		const char *text = skip_blanks(line->text);

		if (!line->is_directive && word_length(text) && text[word_length(text)] != ':')
			line->kind = KIND_STATEMENT;
	}
}

void outline_read(struct outline *outline, const char *text, size_t size, bool is_assembly)
{
	*outline = (struct outline){ xasprintf("%.*s", (int)size, text) };
	blank_comments(outline->text);
	split_lines(outline);
	read_directives(outline);
	(is_assembly ? find_instructions : outline_find_statements)(outline);
}

void outline_free(struct outline *outline)
{
	list_for_each(definition, &outline->definitions)
		free(definition->name);
	list_free(&outline->definitions);
	free(outline->lines);
	free(outline->text);
}

char *outline_join(const struct outline *outline, size_t first, size_t last)
{
	struct text all = {};

	for (size_t i = first; i <= last; i++)
		if (outline->lines[i].is_directive == outline->lines[first].is_directive)
			text_addf(&all, "%s ", skip_blanks(outline->lines[i].text));
	return text_steal(&all);
}
