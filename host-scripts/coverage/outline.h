/* SPDX-License-Identifier: MIT */
/*
 * What each line of a source file is. gcov has no record of a comment, and none of a statement that
 * the compiler left out, so only the text can tell the two apart.
 */
#ifndef COVERAGE_OUTLINE_H
#define COVERAGE_OUTLINE_H

#include "common/list.h"

/* Of two on one line, the later wins. */
enum line_kind {
	KIND_NONE,	/* a comment, a brace, a declaration or data */
	KIND_GENERATOR, /* a macro's use outside any function, which may define some */
	KIND_OPTIONAL,	/* a case, a break or the like, which need not have code of its own */
	KIND_STATEMENT,
	KIND_HEAD, /* of a function */
	KIND_MACRO,
};

/* A function or a macro. */
struct definition {
	char *name;
	size_t first, last;
	bool is_macro, has_parameters;
	bool uncounted; /* it is noinstr, or the like */
};

struct source_line {
	const char *text; /* without comments and the insides of literals */
	enum line_kind kind;
	size_t first, last; /* the lines of its whole statement */
	size_t guard;	    /* the innermost #if, #elif or #else that it is under, or 0 */
	bool is_directive;
	const struct definition *owner; /* may be NULL */
};

struct outline {
	char *text;
	struct source_line *lines; /* from 1 to @count, with an empty one at either end */
	size_t count;
	LIST_OF(struct definition) definitions;
};

/* It takes any text, and goes by tokens and brackets without parsing C. */
void outline_read(struct outline *outline, const char *text, size_t size, bool is_assembly);
/* The part of that which is about C. The directives must be known. */
void outline_find_statements(struct outline *outline);
void outline_free(struct outline *outline);

/* The lines from @first to @last as one, without those of the preprocessor between them. */
char *outline_join(const struct outline *outline, size_t first, size_t last);

/* The length of the name or number at the start of @text. */
size_t word_length(const char *text);
bool starts_with_word(const char *text, const char *word);
bool has_word(const char *text, const char *word);

static inline const char *skip_blanks(const char *text)
{
	return text + strspn(text, " \t\r\f");
}

static inline size_t indent_of(const struct source_line *line)
{
	return skip_blanks(line->text) - line->text;
}

static inline bool is_blank(const struct source_line *line)
{
	return !*skip_blanks(line->text);
}

#endif
