// SPDX-License-Identifier: MIT
/*
 * Finds functions and statements by their brackets. A statement ends at a semicolon, or with the
 * parenthesis of an if, a loop or a loop's macro. Should a macro hide a brace, the one that closes
 * a function in the first column puts things right again.
 */
#include "coverage/outline.h"

#include <ctype.h>

#include "common/text.h"

struct reading {
	struct outline *outline;
	size_t line;
	const char *at;
	struct definition *function; /* whose body this is, or NULL */
	size_t blocks, blocks_at_if; /* that are open in it */

	/* The statement so far. */
	struct text text;
	size_t first, brackets;
};

static bool starts_with_any(const char *text, const char *const *words)
{
	for_each_entry(word, words)
		if (has_suffix(word, "_") ? !!skip_prefix(text, word) :
					    starts_with_word(text, word))
			return true;
	return false;
}

/* The next character that is no blank, on this line or a later one. */
static char peek(const struct reading *it)
{
	const char *at = skip_blanks(it->at + 1);

	for (size_t i = it->line + 1; !*at && i <= it->outline->count; i++)
		if (!it->outline->lines[i].is_directive)
			at = skip_blanks(it->outline->lines[i].text);
	return *at;
}

static void end_statement(struct reading *it, enum line_kind kind)
{
	for (size_t i = it->first; kind && it->text.length && i <= it->line; i++) {
		struct source_line *line = &it->outline->lines[i];

		if (line->is_directive || is_blank(line))
			continue;
		line->first = MIN(line->first, it->first);
		line->last = it->line;
		line->owner = it->function;
		/* A line with only brackets on it goes with its statement, but does not count. */
		if (line->text[strspn(line->text, " \t\r(){};,")])
			line->kind = MAX(line->kind, kind);
	}
	text_free(&it->text);
	it->brackets = 0;
}

static bool is_declaration(const char *text)
{
	const char *next = text + word_length(text);

	if (starts_with_any(text, STRINGS("return", "goto", "asm", "asm_", "__asm__")))
		return false;
	return starts_with_any(text, STRINGS("void", "bool", "int", "long", "typeof")) ||
	       (next > text && word_length(next + strspn(next, " \t*")));
}

static enum line_kind classify(const char *text)
{
	if (*text == ';' || (!strchr(text, '=') && is_declaration(text)) ||
	    starts_with_any(text, STRINGS("static", "extern", "typedef", "fallthrough",
					  "static_assert", "BUILD_BUG_", "BUILD_BUG")))
		return KIND_NONE;
	if (skip_prefix(text, "while (0)") || skip_prefix(text, "while (1)") ||
	    skip_prefix(text, "while (true)"))
		return KIND_NONE;
	return starts_with_any(text, STRINGS("break", "DECLARE_", "DEFINE_")) ? KIND_OPTIONAL :
										KIND_STATEMENT;
}

/* Whether the statement so far, which ends with a parenthesis, governs the next. */
static bool is_header(const struct reading *it)
{
	const char *text = it->text.data;
	char next = peek(it);

	if (starts_with_any(text, STRINGS("if", "for", "switch", "while")))
		return next != ';';
	return word_length(text) && *skip_blanks(text + word_length(text)) == '(' &&
	       !starts_with_any(text, STRINGS("return", "typeof", "__typeof__")) &&
	       (next == '{' || next == '_' || isalpha((unsigned char)next));
}

static void end_label(struct reading *it)
{
	const char *text = it->text.data;

	if (starts_with_any(text, STRINGS("case", "default")))
		end_statement(it, KIND_OPTIONAL);
	else if (*skip_blanks(text + word_length(text)) == ':')
		end_statement(it, KIND_NONE);
}

static void close_function(struct reading *it)
{
	end_statement(it, KIND_STATEMENT);
	it->function->last = it->line;
	it->function = NULL;
}

/* This and take_outside() get a character that is outside all brackets, and in the statement
 * already. */
static void take_in_function(struct reading *it, char c)
{
	const char *text = it->text.data;

	if (c == ';') {
		end_statement(it, classify(text));
	} else if (c == ':') {
		end_label(it);
	} else if (c == ')' && is_header(it)) {
		end_statement(it, KIND_STATEMENT);
	} else if (c == '{' && *skip_blanks(text + word_length(text)) == '{' &&
		   !starts_with_any(text, STRINGS("struct", "union", "enum"))) {
		end_statement(it, *text == '{' ? KIND_NONE : KIND_STATEMENT);
		it->blocks++;
	} else if (c == '{') {
		it->brackets++;
	} else if (c == '}') {
		end_statement(it, *text == '}' ? KIND_NONE : KIND_STATEMENT);
		if (!--it->blocks)
			close_function(it);
	} else if (!word_length(it->at + 1) && (streq(text, "else") || streq(text, "do"))) {
		end_statement(it, KIND_NONE);
	}
}

/* The first word that a parenthesis follows, but for the attributes that take arguments. */
static char *function_name(const char *head)
{
	for (const char *at = head; *at; at += word_length(at) ?: 1) {
		const char *next = skip_blanks(at + word_length(at));

		if (!word_length(at) || *next != '(' ||
		    starts_with_any(at, STRINGS("__attribute__", "__printf", "__scanf", "typeof",
						"__alloc_size", "__realloc_size", "__aligned",
						"__section", "__assume_aligned", "__diagnose_as")))
			continue;
		if (skip_prefix(at, "SYSCALL_DEFINE"))
			return xasprintf("__do_sys_%.*s", (int)word_length(next + 1), next + 1);
		/* As in FNAME(walk_addr)(struct kvm_vcpu *vcpu). */
		if (skip_prefix(next + 1 + word_length(next + 1), ")("))
			at = next + 1;
		return xasprintf("%.*s", (int)word_length(at), at);
	}
	return xstrdup("");
}

static void open_function(struct reading *it)
{
	const char *head = it->text.data;

	it->function = list_add(&it->outline->definitions);
	*it->function = (struct definition){ function_name(head), it->first, it->outline->count };
	for_each_entry(word, STRINGS("noinstr", "__no_profile", "__cpuidle"))
		it->function->uncounted |= has_word(head, word);
	it->blocks = 1;
	end_statement(it, KIND_HEAD);
}

static bool is_generator(const char *text)
{
	size_t length = word_length(text);

	return length && text[length] == '(' &&
	       strcspn(text, "abcdefghijklmnopqrstuvwxyz") > length;
}

static bool only_declares(const char *text)
{
	return !skip_prefix(text, "DECLARE_EVENT_CLASS") &&
	       starts_with_any(text, STRINGS("DECLARE_", "EXPORT_", "MODULE_"));
}

/* Only attributes may stand between the last parenthesis and the brace. */
static bool ends_head(const char *text)
{
	const char *at = strrchr(text, ')');

	if (!at || strchr(text, '='))
		return false;
	for (at = skip_blanks(at + 1); skip_prefix(at, "__");)
		at = skip_blanks(at + word_length(at));
	return *at == '{';
}

static void take_outside(struct reading *it, char c)
{
	const char *text = it->text.data;

	if (c == ')' && is_generator(text) && peek(it) != '{')
		end_statement(it, only_declares(text) ? KIND_NONE : KIND_GENERATOR);
	else if (c == '{' && ends_head(text))
		open_function(it);
	else if (c == '{')
		it->brackets++;
	else if (c == ';' || *text == '}')
		end_statement(it, KIND_NONE);
}

static void take(struct reading *it, char c)
{
	if (!it->text.length && skip_blanks(it->at) != it->at)
		return;
	if (it->function && c == '}' && it->at == it->outline->lines[it->line].text &&
	    !*skip_blanks(it->at + 1)) {
		close_function(it);
		return;
	}
	if (!it->text.length)
		it->first = it->line;
	text_add(&it->text, &c, 1);
	if (c == '(' || c == '[' || (c == '{' && it->brackets))
		it->brackets++;
	else if (it->brackets && strchr(")]}", c) && (--it->brackets || c != ')'))
		return;
	if (!it->brackets)
		(it->function ? take_in_function : take_outside)(it, c);
}

/* Each branch of an #if may open a block that one brace closes. */
static void take_directive(struct reading *it, const char *text)
{
	const char *word = *text == '#' ? skip_blanks(text + 1) : "";

	if (skip_prefix(word, "if"))
		it->blocks_at_if = it->function ? it->blocks : 0;
	else if (skip_prefix(word, "el") && it->function && it->blocks_at_if)
		it->blocks = it->blocks_at_if;
	else if (starts_with_word(word, "endif"))
		it->blocks_at_if = 0;
}

/* A header's part for the assembler has no semicolons. An empty line may precede a body. */
static bool begins_anew(const struct reading *it)
{
	const struct source_line *line = &it->outline->lines[it->line];

	if (*line->text)
		return starts_with_word(line->text, "static");
	return !it->brackets && (it->line == it->outline->count || *line[1].text != '{');
}

void outline_find_statements(struct outline *outline)
{
	struct reading it = { outline };

	for (it.line = 1; it.line <= outline->count; it.line++) {
		struct source_line *line = &outline->lines[it.line];

		if (line->is_directive) {
			take_directive(&it, skip_blanks(line->text));
			continue;
		}
		line->owner = it.function;
		if (!it.function && begins_anew(&it))
			end_statement(&it, KIND_NONE);
		for (it.at = line->text; *it.at; it.at++)
			take(&it, *it.at);
		if (it.text.length)
			text_add(&it.text, " ", 1);
	}
	text_free(&it.text);
}
