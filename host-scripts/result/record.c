// SPDX-License-Identifier: MIT
/* What a run puts out, wherever that goes. */
#include "result/record.h"

#include <errno.h>
#include <fcntl.h>

#include "common/text.h"
#include "result/checks.h"

/* A guest can cause warnings. */
#define MOST_WARNINGS 200
#define LONGEST_WARNING 2047

static void log_progress(void *record, const char *line)
{
	record_append(record, FILE_PROGRESS, line);
}

void record_init(struct record *record, const struct record_ops *ops)
{
	*record = (struct record){ ops };
	progress_init(&record->progress);
	record->progress.log = log_progress;
	record->progress.context = record;
	result_init(&record->result);
}

int subfolder_open(int parent, const char *name, struct error *err)
{
	int dir = -1;

	if (!mkdirat(parent, name, 0777) || errno == EEXIST)
		dir = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	return dir < 0 ? error_sys(err, "cannot create the folder %s", name) : dir;
}

void record_append_bytes(struct record *record, const char *file, const void *bytes, size_t count)
{
	struct error later;

	if (record->ops->append(record, file, bytes, count,
				record->failed ? &later : &record->failure))
		record->failed = true;
}

void record_append(struct record *record, const char *file, const char *text)
{
	record_append_bytes(record, file, text, strlen(text));
}

int record_check(const struct record *record, struct error *err)
{
	return record->failed ? FAILING(*err = record->failure) : 0;
}

int record_save(struct record *record, struct error *err)
{
	checks_refuse_skips(&record->result, record->refused_skips);
	if (!record->ops->save(record, err))
		return 0;
	record->failed = true;
	return FAILING(record->failure = *err);
}

void record_warning(struct record *record, const char *format, ...)
{
	struct strv *warnings = &record->result.warnings;
	auto_free char *text = FORMAT_ARGS(format);

	if (warnings->count > MOST_WARNINGS)
		return;
	strv_addf(warnings, "%.*s", LONGEST_WARNING,
		  warnings->count < MOST_WARNINGS ? make_printable(text) :
						    "any further warnings are left out");
	progress_note(&record->progress, "warning: %s", warnings->items[warnings->count - 1]);
}
