// SPDX-License-Identifier: MIT
/* Writes the files that flags name, and leaves no stale verdict in them. */
#include "cli/output-files.h"

#include "common/file.h"
#include "common/shared-path.h"
#include "report/ci.h"
#include "report/summary/summary.h"

int output_write(const char *path, char *text, struct error *err)
{
	auto_close int fd = shared_path_create(path, err);
	auto_free char *owned = text;

	fflush(stdout);
	/* The arguments were checked at the start, so this is no mistake in them. */
	if (fd < 0) {
		err->status = STATUS_ERROR;
		return -1;
	}
	return write_all(fd, text, strlen(text)) ? error_sys(err, "cannot write %s", path) : 0;
}

int output_write_in(const char *folder, const char *name, char *text, struct error *err)
{
	auto_free char *path = xasprintf("%s/%s", folder, name);

	return output_write(path, text, err);
}

int outputs_write(const struct arguments *arguments, const struct outcome *outcome,
		  const char *markdown, struct error *err)
{
	if (arguments->markdown &&
	    output_write(arguments->markdown,
			 markdown ? xstrdup(markdown) : markdown_of_outcome(outcome), err))
		return -1;
	return arguments->junit ? output_write(arguments->junit, junit_of_outcome(outcome), err) :
				  0;
}

int outputs_write_verdict(const struct arguments *arguments, const struct verdict *verdict,
			  struct error *err)
{
	auto_outcome struct outcome outcome = { xstrdup(""), xstrdup(arguments->command) };

	verdict_copy(&outcome.verdict, verdict);
	outcome.details = summary_verdict(&outcome, &verdict->reasons);
	return outputs_write(arguments, &outcome, NULL, err);
}

static const char *if_old(const char *path)
{
	struct stat status;

	return path && !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size ? path :
											   NULL;
}

/* Only a command that has started creates a file: it may lie in -o, which must be empty. */
static int write_error(const struct arguments *arguments, const struct error *cause, bool only_old,
		       struct error *err)
{
	struct arguments chosen = *arguments;
	auto_verdict struct verdict verdict = {};

	if (only_old) {
		chosen.junit = if_old(chosen.junit);
		chosen.markdown = if_old(chosen.markdown);
	}
	verdict_add_error(&verdict, cause);
	return outputs_write_verdict(&chosen, &verdict, err);
}

int outputs_run_command(const struct command *command, struct arguments *arguments,
			struct error *err)
{
	const struct error unended = { STATUS_INTERRUPTED,
				       "the command had not ended when this was written" };
	struct error later;
	int code;

	if (!strstr(command->flags, FLAGS_CI) || arguments->dry_run || arguments->list ||
	    arguments->print_jobs)
		return command->run(arguments, err);
	code = write_error(arguments, &unended, true, err) ?: command->run(arguments, err);
	if (code < 0)
		write_error(arguments, err, err->status == STATUS_USAGE, &later);
	return code;
}
