// SPDX-License-Identifier: MIT
/* Connects our standard streams to the shell in the lab, and unpacks the files that it leaves. */
#include "launch/shell-terminal.h"

#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>

#include "common/file.h"
#include "launch/relay.h"
#include "launch/shell.h"
#include "support/tool.h"

/* Ctrl-]. Ctrl-C belongs to the shell, so this is the way out of a lab that hangs. */
#define ESCAPE '\035'
/* In hex, this must fit in the shell's socket, so that the lab's agent never waits. */
#define CHUNK 8192

bool terminal_is_at_hand(void)
{
	return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
}

static void tell_size(struct terminal *terminal)
{
	struct winsize now;

	if (ioctl(STDIN_FILENO, TIOCGWINSZ, &now) ||
	    (now.ws_row == terminal->rows && now.ws_col == terminal->columns))
		return;
	terminal->rows = now.ws_row;
	terminal->columns = now.ws_col;
	agent_tell_job(terminal->lab, terminal->job,
		       json_pack("{s:s, s:i, s:i}", "type", "size", "rows", now.ws_row, "columns",
				 now.ws_col));
}

static void begin(struct terminal *terminal)
{
	struct termios raw;

	progress_end(&terminal->record->progress);
	terminal->raw = terminal_is_at_hand() && !tcgetattr(STDIN_FILENO, &terminal->before);
	if (!terminal->raw)
		return;
	raw = terminal->before;
	cfmakeraw(&raw);
	tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
	tell_size(terminal);
}

static void end(struct terminal *terminal)
{
	if (terminal->raw)
		tcsetattr(STDIN_FILENO, TCSADRAIN, &terminal->before);
	terminal->raw = false;
	terminal->input_ended = true;
	terminal->lab->wakes_on_input = false;
}

static int keep_files(struct terminal *terminal, const struct text *bytes, struct error *err)
{
	terminal->files = terminal->files ?: tmpfile();
	if (terminal->files && !write_all(fileno(terminal->files), bytes->data, bytes->length))
		return 0;
	return error_sys(err, "cannot write the lab's files");
}

/* The lab goes on without a stream that cannot be written, so that its files still come out. */
static int take_output(struct terminal *terminal, const json_t *report, struct error *err)
{
	const char *stream = json_get_text(report, "stream");
	int fd = streq(stream, "stderr") ? STDERR_FILENO : STDOUT_FILENO;
	auto_text struct text bytes = {};

	relay_unpack(report, &bytes);
	if (streq(stream, "files"))
		return keep_files(terminal, &bytes, err);
	if (terminal->lost[fd] || !write_all(fd, bytes.data, bytes.length))
		return 0;
	terminal->lost[fd] = errno;
	agent_tell_job(terminal->lab, terminal->job,
		       json_pack("{s:s, s:s}", "type", "close", "stream", stream));
	return 0;
}

int terminal_take(struct terminal *terminal, const json_t *report, bool *taken, struct error *err)
{
	*taken = true;
	if (message_is(report, "output"))
		return take_output(terminal, report, err);
	if (message_is(report, "begin"))
		begin(terminal);
	else if (message_is(report, "more"))
		terminal->input_wanted = true;
	else if (message_is(report, "end"))
		end(terminal);
	else
		*taken = false;
	return 0;
}

/* What is typed is never held back, or a lab that hangs would not let the escape through. */
void terminal_forward(struct terminal *terminal)
{
	bool open = terminal->raw || (terminal->input_wanted && !terminal->input_ended);
	char bytes[CHUNK];
	ssize_t got;

	terminal->lab->wakes_on_input = open;
	if (terminal->raw)
		tell_size(terminal);
	if (!open || poll(&(struct pollfd){ STDIN_FILENO, POLLIN }, 1, 0) <= 0)
		return;
	got = read(STDIN_FILENO, bytes, sizeof(bytes));
	if (terminal->raw && (got <= 0 || memchr(bytes, ESCAPE, got))) {
		end(terminal);
		raise(SIGINT);
		return;
	}
	terminal->input_wanted = false;
	terminal->input_ended = got <= 0;
	agent_tell_job(terminal->lab, terminal->job, relay_pack("input", bytes, MAX(got, 0)));
}

/* tar keeps what it unpacks within the folder, whatever names the lab has given it. */
static int unpack(struct terminal *terminal, struct error *err)
{
	struct record *record = terminal->record;
	auto_close int dir = record->ops->open_subfolder(record, SHELL_OUT, err);
	auto_strv struct strv argv = {};
	auto_free char *output = NULL;

	if (dir < 0)
		return -1;
	strv_add_all(&argv, "tar", "--extract", "--touch", "--no-same-owner",
		     "--no-same-permissions");
	strv_addf(&argv, "--file=/proc/%d/fd/%d", getpid(), fileno(terminal->files));
	strv_addf(&argv, "--directory=/proc/%d/fd/%d", getpid(), dir);
	output = tool_run(&argv, &record->progress, err);
	if (output)
		return 0;
	err->status = STATUS_ERROR;
	return error_wrap(err, "cannot unpack the lab's /" SHELL_OUT);
}

/* A reader may stop when it has seen enough. */
static int check_streams(const struct terminal *terminal, struct error *err)
{
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
		errno = terminal->lost[fd];
		if (errno && errno != EPIPE)
			return error_sys(err, "cannot write the lab's %s",
					 fd == STDOUT_FILENO ? "stdout" : "stderr");
	}
	return 0;
}

int terminal_close(struct terminal *terminal, struct error *err)
{
	int result = 0;

	end(terminal);
	if (terminal->files) {
		result = unpack(terminal, err);
		fclose(terminal->files);
		terminal->files = NULL;
	}
	return result ?: check_streams(terminal, err);
}
