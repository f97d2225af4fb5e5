/* SPDX-License-Identifier: MIT */
/*
 * Command lines. One table of flags drives parsing, bounds and --help.
 *
 * The syntax is getopt_long()'s: --name VALUE, --name=VALUE, -o VALUE, -oVALUE and -abc. A name may
 * be abbreviated, other words may stand between the flags, and "--" ends the flags.
 *
 *	#define INTO(member) FLAG_INTO(struct arguments, member)
 *
 *	static const struct flag flags[] = {
 *		{ "native", 0, NULL, "use this machine's own kernel", INTO(native) },
 *		{ "output", 'o', "DIR", "where the result goes", INTO(output) },
 *		{ "runs", 0, "N", "of each variant", INTO(runs), .min = 1, .max = 1000 },
 *		{ "kernel", 0, "KERNEL", "the lab's kernel", INTO(kernels) },
 *		{ "set", 0, "KEY=VALUE", "override a key", INTO(overrides), .repeats = true },
 *		{ "help", 'h', NULL, "print this", INTO(help), .always = true },
 *		{}
 *	};
 *	const struct flag_parser parser = { flags, "ab", "native output kernel... set" };
 *	auto_command_line struct command_line line = {};
 *
 *	if (flags_parse(&parser, argv + 1, &arguments, &line, err))
 *		return -1;
 */
#ifndef COMMON_FLAGS_H
#define COMMON_FLAGS_H

#include <stddef.h>

#include "common/strv.h"

struct flag;

/* Stores what @text says in @field. The parser puts "--NAME: " in front of an error. */
typedef int flag_setter(const struct flag *flag, const char *text, void *field, struct error *err);

/* A row with only a help text is a heading in --help. An empty row ends the table. */
struct flag {
	const char *name;
	char letter;	      /* 0 if it has none */
	const char *argument; /* the value's name in --help; NULL for a switch */
	const char *help;     /* NULL leaves the flag out of --help */
	flag_setter *set;
	size_t offset;	   /* of its field in the caller's structure */
	uint64_t min, max; /* for the setter */
	bool repeats;	   /* else "--NAME is given twice; keep one"; a switch may always repeat */
	bool may_be_empty; /* else "--NAME needs a value: ARGUMENT" */
	bool always;	   /* every command takes it, whatever flag_parser.only says */
	bool newer;	   /* it gets only the abbreviations that fit no other flag */
};

flag_setter flag_set_true;  /* a bool */
flag_setter flag_set_text;  /* a const char *, which points into the arguments */
flag_setter flag_set_list;  /* appends to a struct strv; see flags_free() */
flag_setter flag_set_count; /* a uint64_t from min to max */

/* A row's setter and offset. The member's type picks one of the four setters above. */
/* clang-format off */
#define FLAG_INTO(type, member) _Generic(((type *)0)->member,			\
	bool: flag_set_true, const char *: flag_set_text,			\
	struct strv: flag_set_list, uint64_t: flag_set_count), offsetof(type, member)
/* clang-format on */

/* A table as one program or command uses it. Every member but the first is optional. */
struct flag_parser {
	const struct flag *flags;
	/*
	 * @only names the flags that @command takes, with blanks between them; NULL means all.
	 * "NAME..." also lets that flag repeat. Any other flag is left out of --help, and fails
	 * with "COMMAND takes no --NAME". An abbreviation prefers the flags that are taken.
	 */
	const char *command, *only;
	bool last_wins;	  /* every flag may repeat */
	const char *hint; /* follows "unknown flag --NAME" */
	/*
	 * Can fail with a better message for @typed, which is "--NAME" or "-L" and not in the
	 * table. It is asked with @exact before abbreviations are tried, and without before those
	 * of newer flags are.
	 */
	int (*refuse)(const char *typed, bool exact, struct error *err);
};

/* What a command line holds besides the flags' values. It starts as all zeroes. */
struct command_line {
	struct strv given; /* the full names of its flags; ask with strv_contains() */
	struct strv words; /* those before "--" that are neither flags nor values */
	char *const *rest; /* the arguments after "--"; NULL if there is no "--" */
};

void command_line_free(struct command_line *line);

#define auto_command_line __attribute__((cleanup(command_line_free)))

/*
 * Sets the fields of @options that @args names, and leaves the others alone. @args ends with NULL,
 * does not include the program's name, and must outlive @options. Fails with STATUS_USAGE; free
 * @line and the lists in @options then too.
 */
int flags_parse(const struct flag_parser *parser, char *const *args, void *options,
		struct command_line *line, struct error *err);
/* Frees the lists that flag_set_list() filled. */
void flags_free(const struct flag *flags, void *options);

/* Whether the command takes the flag with the full name @name. */
bool flags_takes(const struct flag_parser *parser, const char *name);

/*
 * Prints a line for each flag that the command takes, as "  %-*s  %s\n" with @width would. With
 * @align, the names of flags without a letter line up with those of the others.
 */
void flags_print_help(const struct flag_parser *parser, int width, bool align);

/*
 * Removes the flag @name from @args, however it is spelt, and leaves the rest as it was typed. Then
 * adds the words of @replacement after the last flag. @replacement ends with NULL.
 */
void flags_replace(const struct flag_parser *parser, struct strv *args, const char *name,
		   const char *const *replacement);

#endif
