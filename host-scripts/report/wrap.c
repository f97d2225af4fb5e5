// SPDX-License-Identifier: MIT
/* Breaks prose and commands into lines that a mail client leaves alone. */
#include "report/wrap.h"

/* Where a long line is broken: at a blank, or else within a word, where @quote may be open. */
struct line_end {
	size_t length;
	bool at_blank;
	char quote;
};

static struct line_end find_end(const char *text, size_t width, char quote, bool command)
{
	struct line_end end = {};

	for (size_t i = 0; i <= width; i++) {
		if (i && text[i] == ' ' && !quote)
			end = (struct line_end){ i, true };
		else if (!end.at_blank && ((text[i] & 0xc0) != 0x80 || end.length + 4 < i))
			end = (struct line_end){ i, false, quote };
		if (command && strchr("'\"", text[i]) && (!quote || quote == text[i]))
			quote = (char)(quote ? 0 : text[i]);
	}
	return end;
}

static void add_wrapped(struct text *out, const char *indent, const char *line, bool command)
{
	auto_free char *flat = xstrdup(line), *deeper = xasprintf("%s  ", indent);
	const char *at = flat;
	char quote[2] = "";

	for (char *blank = flat; (blank = strpbrk(blank, "\t\n"));)
		*blank = ' ';
	while (strlen(indent) + strlen(quote) + strnlen(at, MAIL_WIDTH + 1) > MAIL_WIDTH) {
		struct line_end end = find_end(at, MAIL_WIDTH - strlen(indent) - strlen(quote) - 2,
					       *quote, command);

		text_addf(out, "%s%s%.*s", indent, quote, (int)end.length, at);
		*quote = end.quote;
		text_addf(out, "%s%s\n", quote, !command ? "" : end.at_blank ? " \\" : "\\");
		at += end.length + end.at_blank;
		indent = end.at_blank || !command ? deeper : "";
	}
	text_addf(out, "%s%s%s\n", indent, quote, at);
}

void wrap_prose(struct text *out, const char *indent, const char *format, ...)
{
	auto_free char *line = FORMAT_ARGS(format);

	add_wrapped(out, indent, line, false);
}

void wrap_command(struct text *out, const char *command)
{
	add_wrapped(out, "", command, true);
}
