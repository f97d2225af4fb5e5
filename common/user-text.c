// SPDX-License-Identifier: MIT
/* Takes out what editors, spreadsheets and web pages put into a file unseen. */
#include "common/user-text.h"

#define BYTE_ORDER_MARK "\ufeff"
#define NO_BREAK_SPACE "\u00a0"

bool user_text_decode(struct text *text)
{
	if (skip_prefix(text_str(text), BYTE_ORDER_MARK))
		text_consume(text, strlen(BYTE_ORDER_MARK));
	return strlen(text_str(text)) == text->length;
}

void user_text_tidy(struct text *text)
{
	char *out = text->data;

	if (!out)
		return;
	for (const char *at = out, *next; at < text->data + text->length; at = next) {
		if ((next = skip_prefix(at, NO_BREAK_SPACE))) {
			*out++ = ' ';
		} else if (!(next = skip_prefix(at, BYTE_ORDER_MARK))) {
			*out++ = *at;
			next = at + 1;
		}
	}
	*out = '\0';
	text->length = out - text->data;
}
