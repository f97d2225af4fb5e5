// SPDX-License-Identifier: MIT
/* Cuts a scenario file into sections, keys and values. */
#include "scenario/ini.h"

#include <ctype.h>

#include "common/text.h"

struct reader {
	const char *at;
	unsigned int line; /* the last one taken */
	char *section;
};

/* Returns the next line without its comment and its outer blanks. */
static char *take_line(struct reader *reader)
{
	const char *start = reader->at, *end = start + strcspn(start, "\r\n");
	struct text line = {};

	reader->at = skip_prefix(end, "\r\n") ?: end + (*end != '\0');
	reader->line++;
	for (const char *at = start; at < end; at++) {
		bool after_blank =
			!line.length || isblank((unsigned char)line.data[line.length - 1]);

		if ((*at == ';' || *at == '#') && after_blank)
			break;
		text_add(&line, at, 1);
	}
	return trim(text_steal(&line));
}

/* Skips empty lines. Returns NULL at the end. */
static char *take_full_line(struct reader *reader)
{
	while (*reader->at) {
		char *line = take_line(reader);

		if (*line)
			return line;
		free(line);
	}
	return NULL;
}

static bool flags_follow(const struct reader *reader)
{
	struct reader ahead = *reader;
	auto_free char *line = take_full_line(&ahead);

	return line && line[0] == '-';
}

static char *take_value(struct reader *reader, const char *first)
{
	struct text value = {};

	text_addf(&value, "%s", first);
	for (;;) {
		bool backslash = value.length && value.data[value.length - 1] == '\\';
		auto_free char *more = NULL;

		value.length -= backslash;
		while (value.length && isblank((unsigned char)value.data[value.length - 1]))
			value.length--;
		value.data[value.length] = '\0';
		if (flags_follow(reader))
			more = take_full_line(reader);
		else if (backslash && *reader->at)
			more = take_line(reader);
		else
			return trim(text_steal(&value));
		text_addf(&value, " %s", more);
	}
}

/* Quotes round a whole value are only a habit from other formats. */
static char *unquote(char *value)
{
	size_t length = strlen(value);

	if (length < 2 || !strchr("\"'", value[0]) ||
	    strchr(value + 1, value[0]) != value + length - 1)
		return value;
	value[length - 1] = '\0';
	return value + 1;
}

static int open_section(struct reader *reader, char *line, struct error *err)
{
	char *name = line + 1, *blank;

	if (!has_suffix(line, "]"))
		return error_usage(err, "a section's name ends with ], as in [guest]");
	line[strlen(line) - 1] = '\0';
	blank = strpbrk(to_lower_case(trim(name)), " \t");
	if (blank) {
		*blank = '.';
		trim(blank + 1);
	}
	replace_string(&reader->section, name);
	return 0;
}

static int take_entry(struct reader *reader, char *line, ini_handler handle, void *context,
		      struct error *err)
{
	struct ini_entry entry = { .line = reader->line };
	char *equals = strchr(line, '=');
	auto_free char *value = NULL;

	if (line[0] == '[') {
		if (open_section(reader, line, err))
			return -1;
	} else if (!equals || equals == line || line[0] == '-') {
		return error_usage(err, "\"%.60s\" is neither KEY = VALUE nor [SECTION]", line);
	} else if (!reader->section) {
		return error_usage(err,
				   "a section, such as [guest], must come before the first key");
	} else {
		*equals = '\0';
		value = take_value(reader, equals + 1);
		entry.key = to_lower_case(trim(line));
		entry.value = unquote(value);
	}
	entry.section = reader->section;
	return handle(context, &entry, err);
}

int ini_parse(const char *name, const char *text, ini_handler handle, void *context,
	      struct error *err)
{
	struct reader reader = { .at = text };
	int result = 0;

	while (!result) {
		auto_free char *line = take_full_line(&reader);
		unsigned int number = reader.line;

		if (!line)
			break;
		if (take_entry(&reader, line, handle, context, err))
			result = error_wrap(err, "%s:%u", name, number);
	}
	free(reader.section);
	return result;
}
