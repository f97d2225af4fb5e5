// SPDX-License-Identifier: MIT
#include "support/progress.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include "common/clock.h"
#include "common/message.h"
#include "common/units.h"

#define BAR_WIDTH 20
#define DRAW_SECONDS 0.2
#define RELAY_SECONDS 1.0
#define LINE_SECONDS 5.0

void progress_init(struct progress *progress, int relay_fd)
{
	*progress = (struct progress){
		.relay_fd = relay_fd,
		.terminal = isatty(STDERR_FILENO) && !streq(getenv("TERM") ?: "", "dumb"),
		.start = clock_ns(),
	};
}

void progress_erase(struct progress *progress)
{
	if (progress->drawn)
		fputs("\r\033[K", stderr);
	progress->drawn = false;
}

static void emit(struct progress *progress, const char *text, bool on_terminal_too)
{
	auto_free char *line = xasprintf("[%7.1f] %s\n", seconds_since(progress->start), text);

	make_printable(line);
	if (on_terminal_too || !progress->terminal) {
		progress_erase(progress);
		fputs(line, stderr);
	}
	if (progress->log)
		progress->log(progress->context, line);
	progress->last_line = clock_ns();
}

static char *describe(const struct progress *progress, bool with_bar)
{
	struct text line = {};

	text_addf(&line, "%s ", progress->step);
	if (progress->done < 0) {
		text_addf(&line, "... %s", format_seconds(seconds_since(progress->step_start)).s);
		return text_steal(&line);
	}
	for (int i = 0; with_bar && i < BAR_WIDTH; i++)
		text_addf(&line, "%s%c%s", i ? "" : "[",
			  i + 1 <= progress->done * BAR_WIDTH ? '#' : '.',
			  i + 1 < BAR_WIDTH ? "" : "] ");
	text_addf(&line, "%.0f%%%s%s", floor(100 * progress->done), *progress->rate ? ", " : "",
		  progress->rate);
	if (progress->seconds_left >= 0)
		text_addf(&line, ", %s left", format_seconds(progress->seconds_left).s);
	return text_steal(&line);
}

static void draw(struct progress *progress)
{
	auto_free char *line = describe(progress, true);
	struct winsize window = {};

	/* A line that wraps could not be erased. */
	ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
	fprintf(stderr, "\r%.*s\033[K", (window.ws_col ?: 80) - 1, make_printable(line));
	progress->drawn = true;
	progress->last_draw = clock_ns();
}

static bool relay(const struct progress *progress, const char *type, const char *text)
{
	if (progress->relay_fd >= 0)
		message_send(progress->relay_fd,
			     json_pack("{s:s, s:o}", "type", type, "text", json_text(text)));
	return progress->relay_fd >= 0;
}

void progress_tick(struct progress *progress)
{
	/* Long steps get ever fewer lines, down to one a minute. */
	double interval = fmin(LINE_SECONDS + seconds_since(progress->step_start) / 10, 60);

	if (progress->relay_fd >= 0) {
		if (seconds_since(progress->last_draw) >= RELAY_SECONDS &&
		    relay(progress, "alive", ""))
			progress->last_draw = clock_ns();
		return;
	}
	if (!*progress->step)
		return;
	if (seconds_since(progress->last_line) >= interval) {
		auto_free char *line = describe(progress, false);

		emit(progress, line, false);
	}
	if (progress->terminal && seconds_since(progress->last_draw) >= DRAW_SECONDS)
		draw(progress);
}

void progress_end(struct progress *progress)
{
	progress_erase(progress);
	progress->step[0] = '\0';
}

void progress_step(struct progress *progress, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(progress->step, sizeof(progress->step), format, args);
	va_end(args);
	progress->step_start = clock_ns();
	progress->done = progress->seconds_left = -1;
	if (!relay(progress, "step", progress->step))
		emit(progress, progress->step, true);
}

void progress_advance(struct progress *progress, double done, double seconds, const char *rate)
{
	if (progress->relay_fd >= 0) {
		message_send(progress->relay_fd,
			     json_pack("{s:s, s:f, s:f, s:s}", "type", "advance", "done", done,
				       "seconds", seconds, "text", rate));
		return;
	}
	progress->done = fmin(fmax(done, 0), 1);
	progress->seconds_left =
		progress->done > 0 ? seconds * (1 - progress->done) / progress->done : -1;
	snprintf(progress->rate, sizeof(progress->rate), "%s", rate);
	progress_tick(progress);
}

void progress_note(struct progress *progress, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list args;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	if (!relay(progress, "note", text))
		emit(progress, text, true);
}

bool progress_replay(struct progress *progress, const json_t *message)
{
	const char *text = json_get_text(message, "text");

	if (message_is(message, "step"))
		progress_step(progress, "%s", text);
	else if (message_is(message, "note"))
		progress_note(progress, "%s", text);
	else if (message_is(message, "advance"))
		progress_advance(progress, json_get_real(message, "done"),
				 json_get_real(message, "seconds"), text);
	else
		return message_is(message, "alive");
	return true;
}
