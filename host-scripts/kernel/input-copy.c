// SPDX-License-Identifier: MIT
/* Copies a user's file, pipe or standard input into this process's folder in the cache. */
#include "kernel/input-copy.h"

#include <poll.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/units.h"
#include "kernel/hold.h"
#include "support/interrupt.h"

#define SILENCE_SECONDS 300

const char *input_title(const char *name)
{
	return streq(name, "-") ? "standard input" : name;
}

/* A named pipe would block in open(), where no interrupt ends the wait. */
static int open_input(const char *name)
{
	if (streq(name, "-"))
		return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	return open(name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

static int await_bytes(int fd, const char *title, struct error *err)
{
	uint64_t start = clock_ns();

	while (!interrupt_check(err)) {
		if (poll(&(struct pollfd){ fd, POLLIN }, 1, 100) > 0)
			return 0;
		if (seconds_since(start) > SILENCE_SECONDS)
			return error_usage(err,
					   "nothing came from %s for %s; save it to a file first",
					   title, format_seconds(SILENCE_SECONDS).s);
	}
	return -1;
}

static int read_input(const char *name, size_t limit, struct text *content, struct error *err)
{
	const char *title = input_title(name);
	auto_close int fd = open_input(name);

	if (fd < 0)
		return error_sys_as(err, STATUS_USAGE, "cannot read %s", title);
	if (isatty(fd))
		return error_usage(err, "%s is a terminal; give a file or a pipe", title);
	for (ssize_t got = 1; got && content->length <= limit;) {
		if (await_bytes(fd, title, err))
			return -1;
		got = text_read(content, fd);
		if (got < 0 && errno != EAGAIN)
			return error_sys_as(err, STATUS_USAGE, "cannot read %s", title);
	}
	if (content->length <= limit)
		return 0;
	error_usage(err, "%s holds more than the limit of %zu MiB", title, (size_t)(limit / MIB));
	return error_fix(err, "check that it is the right file");
}

static int write_copy(const char *path, const struct text *content, struct error *err)
{
	auto_close int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	if (fd < 0 || write_all(fd, text_str(content), content->length))
		return error_sys(err, "cannot write %s", path);
	return 0;
}

char *input_copy(const char *name, const struct input_kind *kind, struct error *err)
{
	static unsigned int copies;
	const char *folder = hold_folder(err);
	auto_text struct text content = {};
	auto_free char *path = NULL;

	if (!folder)
		return NULL;
	if (read_input(name, kind->limit, &content, err)) {
		error_wrap(err, "%s", kind->flag);
		return NULL;
	}
	path = xasprintf("%s/%s.%u", folder, kind->stem, copies++);
	return write_copy(path, &content, err) ? NULL : xstrdup(path);
}
