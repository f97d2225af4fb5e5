// SPDX-License-Identifier: MIT
/* Sends and receives messages, which are JSON objects, one to a line. */
#include "common/message.h"

#include <limits.h>

#include "common/file.h"
#include "common/units.h"

ssize_t inbox_fill(struct inbox *inbox, int fd)
{
	return text_read(&inbox->pending, fd);
}

int inbox_next(struct inbox *inbox, json_t **message, struct error *err)
{
	struct text *pending = &inbox->pending;
	const char *line = text_str(pending);
	const char *end = memchr(line + inbox->scanned, '\n', pending->length - inbox->scanned);
	size_t limit = inbox->limit ?: MESSAGE_MAX;

	*message = NULL;
	inbox->scanned = end ? 0 : pending->length;
	if (!end && pending->length <= limit)
		return 0;
	if (!end) {
		inbox_free(inbox);
		return error_set(err, STATUS_FAIL, "a message is longer than %s",
				 format_size(limit).s);
	}
	*message = json_loadb(line, end - line, 0, NULL);
	text_consume(pending, end - line + 1);
	if (json_is_object(*message))
		return 0;
	json_decref(*message);
	*message = NULL;
	return error_set(err, STATUS_FAIL, "a message is not a JSON object");
}

void inbox_free(struct inbox *inbox)
{
	text_free(&inbox->pending);
	inbox->scanned = 0;
}

json_t *message_new(const char *type)
{
	return json_pack("{s:s}", "type", type);
}

bool message_is(const json_t *message, const char *type)
{
	return streq(json_get_text(message, "type"), type);
}

int message_send(int fd, json_t *message)
{
	auto_free char *json = json_dumps(message, JSON_COMPACT | JSON_DIGITS);
	auto_free char *line = xasprintf("%s\n", json ?: "");

	json_decref(message);
	return write_all(fd, line, strlen(line));
}

json_t *message_from_error(const struct error *err)
{
	return json_pack("{s:s, s:i, s:o, s:o}", "type", "error", "status", err->status, "text",
			 json_text(err->text), "fix", json_text(err->fix));
}

int message_to_error(const json_t *message, struct error *err)
{
	struct number sent = json_number_at(message, "status");
	enum status status = STATUS_ERROR;

	if (sent.whole && sent.value > STATUS_PASS && sent.value < STATUS_ERROR)
		status = (enum status)sent.value;
	error_set(err, status, "%s", json_get_text(message, "text"));
	return error_fix(err, "%s", json_get_text(message, "fix"));
}

int report_fd_claim(void)
{
	const char *number = getenv(REPORT_FD_VARIABLE);
	struct error ignored;
	uint64_t fd;

	if (!number || parse_count(number, 0, INT_MAX, &fd, &ignored))
		return -1;
	unsetenv(REPORT_FD_VARIABLE);
	return fcntl((int)fd, F_SETFD, FD_CLOEXEC) ? -1 : (int)fd;
}
