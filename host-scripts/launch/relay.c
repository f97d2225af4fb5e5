// SPDX-License-Identifier: MIT
/* Turns a record's progress, files and result into messages, and those back again. */
#include "launch/relay.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>

#include "common/clock.h"
#include "common/message.h"

#define TICK_SECONDS 1

static const char digits[] = "0123456789abcdef";

static int send_out(struct record *record, json_t *message, struct error *err)
{
	return message_send(relay_fd(record), message) ?
		       error_sys(err, "cannot send the result out of the lab") :
		       0;
}

/* Ticks tell the outside that the launcher is not stuck. */
static void send_progress(struct progress *progress, struct progress_update update)
{
	struct relay *relay = progress->context;

	if (update.kind == PROGRESS_TICK && seconds_since(relay->last_tick) < TICK_SECONDS)
		return;
	relay->last_tick = clock_ns();
	message_send(relay->fd, json_pack("{s:s, s:i, s:o, s:f, s:f}", "type", "progress", "kind",
					  update.kind, "text", json_text(update.text), "done",
					  update.done, "seconds", update.seconds));
}

/* Text goes as it is, and anything else in hex. */
json_t *relay_pack(const char *type, const void *bytes, size_t count)
{
	const unsigned char *all = bytes;
	auto_json json_t *text = memchr(bytes, 0, count) ? NULL : json_stringn(bytes, count);
	auto_free char *hex = xcalloc(text ? 1 : 2 * count + 1, 1);

	for (size_t i = 0; !text && i < 2 * count; i++)
		hex[i] = digits[i % 2 ? all[i / 2] & 15 : all[i / 2] >> 4];
	return json_pack("{s:s, s:O*, s:s}", "type", type, "text", text, "hex", hex);
}

void relay_unpack(const json_t *message, struct text *bytes)
{
	const char *hex = json_get_text(message, "hex");
	size_t count = strspn(hex, digits) / 2;
	auto_free char *binary = xcalloc(count + 1, 1);

	for (size_t i = 0; i < 2 * count; i++)
		binary[i / 2] = (char)(binary[i / 2] << 4 | (strchrnul(digits, hex[i]) - digits));
	text_add(bytes, binary, count);
	text_addf(bytes, "%s", json_get_text(message, "text"));
}

/* The outside has the scenario's file already. */
static int send_bytes(struct record *record, const char *file, const void *bytes, size_t count,
		      struct error *err)
{
	json_t *message;

	if (streq(file, FILE_SCENARIO))
		return 0;
	message = relay_pack("append", bytes, count);
	json_set_text(message, "file", file);
	return send_out(record, message, err);
}

static int send_result(struct record *record, struct error *err)
{
	return send_out(record,
			json_pack("{s:s, s:o}", "type", "result", "result",
				  schema_write(&result_schema, &record->result)),
			err);
}

static int open_subfolder(struct record *record, const char *name, struct error *err)
{
	return subfolder_open(AT_FDCWD, name, err);
}

static bool send_file(struct record *record, const char *path, int dir)
{
	auto_close int fd =
		openat(dir, basename(path), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
	struct stat status;
	char bytes[RECORD_CHUNK];
	ssize_t got;

	if (fd < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode))
		return false;
	do {
		got = read(fd, bytes, sizeof(bytes));
		record_append_bytes(record, path, bytes, MAX(got, 0));
	} while (got > 0);
	return !got && !unlinkat(dir, basename(path), 0);
}

static void send_subfolder(struct record *record, const char *name, int dir)
{
	DIR *files = fdopendir(openat(dir, ".", O_RDONLY | O_CLOEXEC));

	if (!files) {
		record_warning(record, "%s is lost: it cannot be listed", name);
		return;
	}
	for (struct dirent *entry; (entry = readdir(files));) {
		auto_free char *path = xasprintf("%s/%s", name, entry->d_name);

		if (!streq(entry->d_name, ".") && !streq(entry->d_name, "..") &&
		    !send_file(record, path, dir))
			record_warning(record, "%s is lost: only plain files can leave the lab",
				       path);
	}
	closedir(files);
}

void relay_init(struct relay *relay, int fd)
{
	static const struct record_ops ops = { send_bytes, send_result, open_subfolder,
					       send_subfolder };

	*relay = (struct relay){ .fd = fd };
	record_init(&relay->record, &ops);
	relay->record.progress.show = send_progress;
}

static bool replay_progress(struct progress *progress, const json_t *message)
{
	const struct number kind = json_number_at(message, "kind"),
			    done = json_number_at(message, "done"),
			    seconds = json_number_at(message, "seconds");

	if (!kind.known || kind.value < 0 || kind.value > PROGRESS_NOTE || !done.known ||
	    !seconds.known)
		return false;
	progress->show(progress,
		       (struct progress_update){ (int)kind.value, json_get_text(message, "text"),
						 done.value, seconds.value });
	return true;
}

/* The lab runs a kernel that is under suspicion, so it may write only the files that it should. */
static bool replay_bytes(struct record *record, const json_t *message)
{
	const char *file = json_get_text(message, "file");
	auto_text struct text bytes = {};

	if (!streq(file, FILE_PLAN) && !streq(file, FILE_TIMELINE) && !streq(file, FILE_KERNEL) &&
	    fnmatch("console-*.log", file, FNM_PATHNAME) &&
	    fnmatch(GCOV_FOLDER "/*.gcda", file, FNM_PATHNAME) &&
	    fnmatch(FILE_TRACE("*"), file, FNM_PATHNAME) &&
	    (fnmatch("probe-*/*", file, FNM_PATHNAME) || has_suffix(file, "/..")))
		return false;
	relay_unpack(message, &bytes);
	record_append_bytes(record, file, text_str(&bytes), bytes.length);
	return true;
}

#define SWAP(a, b)                      \
	do {                            \
		typeof(a) first_ = (a); \
		(a) = (b);              \
		(b) = first_;           \
	} while (0)

static bool replay_result(struct result *result, const json_t *message)
{
	struct result inner;
	struct error unused;
	bool valid = !result_read(&inner, json_object_get(message, "result"), &unused) &&
		     json_is_object(inner.host) && inner.label;

	if (valid) {
		/* These stay ours: the lab's clock cannot be trusted, and we made its overrides. */
		SWAP(inner.started, result->started);
		SWAP(inner.scenario, result->scenario);
		SWAP(inner.fitted, result->fitted);
		SWAP(inner.sweep, result->sweep);
		SWAP(inner, *result);
	}
	result_free(&inner);
	return valid;
}

int relay_replay(struct record *record, const json_t *message, bool *new_result, struct error *err)
{
	*new_result = message_is(message, "result") && replay_result(&record->result, message);
	if (*new_result ||
	    (message_is(message, "progress") && replay_progress(&record->progress, message)) ||
	    (message_is(message, "append") && replay_bytes(record, message)))
		return record_check(record, err);
	return error_set(err, STATUS_FAIL,
			 "the launcher in the lab sent a report that makes no sense");
}
