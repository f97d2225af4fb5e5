// SPDX-License-Identifier: MIT
/* Writes the commands that repeat the runs of a comparison, and the scenarios that they need. */
#include "report/procedure.h"

#include <sys/stat.h>

#include "report/wrap.h"
#include "result/checks.h"
#include "result/record.h"
#include "scenario/overrides.h"
#include "scenario/scenario-file.h"

#define HOST "HOST $ "

struct script {
	struct text *out;
	struct strv built_in;
	struct strv said;   /* the comments, and each run with its scenario */
	struct text source; /* the command that last wrote a scenario */
};

static bool is_new(struct script *script, const char *text)
{
	if (strv_contains(&script->said, text))
		return false;
	strv_add(&script->said, text);
	return true;
}

static void add_comment(struct script *script, const char *text)
{
	if (is_new(script, text))
		text_addf(script->out, "# %s\n", text);
}

static PRINTF(2, 3) void add_command(struct text *out, const char *format, ...)
{
	auto_free char *command = FORMAT_ARGS(format);

	wrap_command(out, command);
}

static char *quote(const char *word)
{
	auto_strv struct strv words = {};

	strv_add(&words, word);
	return strv_join(&words);
}

/* NULL if it cannot be read. */
static char *read_scenario(const char *name)
{
	auto_free char *file = NULL;
	struct error ignored;
	char *text = NULL;

	scenario_file_read(name, &file, &text, &ignored);
	return text;
}

/* A link in someone else's result must not put a file of ours into a mail. */
static char *read_stored_scenario(const struct stored_run *run)
{
	auto_free char *path = xasprintf("%s/" FILE_SCENARIO, run->path);
	struct stat status;

	return !lstat(path, &status) && S_ISREG(status.st_mode) ? read_scenario(path) : NULL;
}

static bool is_built_in(const struct script *script, const char *name, const char *text)
{
	auto_free char *own = strv_contains(&script->built_in, name) ? read_scenario(name) : NULL;

	return own && (!text || streq(own, text));
}

/* It lies in the current folder, and is no flag, whatever a result gives as the name. */
static char *file_name_of(const char *name)
{
	return xasprintf("%s%s.ini", *basename(name) == '-' ? "./" : "", basename(name));
}

static void add_here_document(struct text *out, const char *file, const char *text)
{
	char end[16] = "EOF";

	for (unsigned int n = 2; strstr(text, end); n++)
		snprintf(end, sizeof(end), "EOF%u", n);
	add_command(out, HOST "cat >%s <<'%s'", file, end);
	text_addf(out, "%s%s%s\n", text, has_suffix(text, "\n") ? "" : "\n", end);
}

static void add_escaped(struct text *out, const char *file, const char *text)
{
	auto_text struct text escaped = {};

	for (const unsigned char *at = (const unsigned char *)text; *at; at++)
		if (*at == '\n' || *at == '\r')
			text_addf(&escaped, "\\%c", *at == '\n' ? 'n' : 'r');
		else
			text_addf(&escaped,
				  *at < ' ' || *at > '~' || strchr("\\'", *at) ? "\\0%03o" : "%c",
				  *at);
	add_command(out, HOST "printf %%b '%s' >%s", text_str(&escaped), file);
}

/* A report has no control characters and is UTF-8, so a text with other bytes needs escapes. */
static void add_scenario(struct text *out, const char *name, const char *text)
{
	auto_free char *file = quote(name), *printable = make_printable(copy_as_utf8(text));

	(streq(printable, text) ? add_here_document : add_escaped)(out, file, text);
}

/* For a result without scenario.command. Its overrides hold the sweep, and all that --fit chose. */
static void rebuild_command(const struct result *result, struct strv *command)
{
	auto_strv struct strv overrides = {};

	strv_add(command, result->checks.count ? result->scenario.name : "run");
	if (result->lab)
		strv_add_all(command, "--arch", json_get_text(result->host, "arch"), "--kernel",
			     json_text_at(result->host, "kernel_image/name"));
	else
		strv_add(command, "--native");
	strv_for_each(override, &result->scenario.overrides)
		overrides_replace(&overrides, override);
	if (result->fitted)
		overrides_replace(&overrides, "scenario.fit=no");
	strv_for_each(override, &overrides)
		if (!result->sweep || !streq(override, result->sweep))
			strv_add_all(command, "--set", override);
	if (result->sweep)
		strv_add_all(command, "--sweep", result->sweep);
	list_for_each(check, &result->checks)
		if (!streq(check->name, REQUIRE_CHECK))
			strv_add_all(command, "--only", check->name);
}

/* Adds the word that names the run's scenario to @argv, and what writes its file to @source. */
static void name_scenario(struct script *script, const struct stored_run *run, struct strv *argv,
			  struct text *source)
{
	const char *name = run->result.scenario.name;
	auto_free char *text = read_stored_scenario(run), *file = file_name_of(name);
	bool built_in = is_built_in(script, name, text);

	strv_add(argv, built_in ? name : file);
	if (!text)
		add_comment(script,
			    "A result has lost its " FILE_SCENARIO ", so only the name is known.");
	else if (!built_in)
		add_scenario(source, file, text);
}

static void add_run(struct script *script, const struct stored_run *run, const char *label)
{
	auto_strv struct strv command = {}, argv = {};
	auto_free char *line = NULL, *whole = NULL;
	auto_text struct text source = {};
	const char *task;

	strv_concat(&command, &run->result.scenario.command);
	if (!command.count)
		rebuild_command(&run->result, &command);
	task = command.items[0];
	strv_add(&argv, task);
	if (streq(task, "run") || streq(task, "shell"))
		name_scenario(script, run, &argv, &source);
	if (!streq(task, "shell"))
		strv_add_all(&argv, "--label", label);
	strv_extend(&argv, (const char *const *)command.items + 1);
	line = strv_join(&argv);
	whole = xasprintf("%s%s", text_str(&source), line);
	if (!is_new(script, whole))
		return;
	if (strv_contains(&command, "--native"))
		add_comment(script,
			    "--native needs root, and a host that runs the label's kernel.");
	if (source.length && !streq(source.data, text_str(&script->source))) {
		text_addf(script->out, "%s", source.data);
		text_free(&script->source);
		text_addf(&script->source, "%s", source.data);
	}
	add_command(script->out, HOST "kvmpress %s", line);
}

static void add_script(struct text *out, const struct comparison *comparison)
{
	struct script script = { out };
	struct error ignored;

	scenario_list_built_in(&script.built_in, &ignored);
	list_for_each(label, &comparison->labels)
		list_for_each(run, &label->runs)
			if (run->result.scenario.name)
				add_run(&script, run, label->name);
	strv_free(&script.built_in);
	strv_free(&script.said);
	text_free(&script.source);
}

static char *started_by(const struct label *label)
{
	const struct stored_run *run = label_first_run(label, NULL);
	const char *server = json_text_at(run->facts, "guests/0/memcached/command");
	bool bare = streq(json_text_at(run->facts, "guests/0/kind"), "bare");
	struct text out = {};

	if (*server)
		add_command(&out, "GUEST $ %s", server);
	list_for_each(phase, &run->result.phases) {
		bool on_host = streq(phase->where ?: "", "host");

		/* A bare guest has no programs, and the scenario says what it does. */
		if (phase->command && (on_host || !bare))
			add_command(&out, "%s $ %s", on_host ? "HOST" : "GUEST", phase->command);
	}
	return text_steal(&out);
}

static void add_started(struct text *out, const struct comparison *comparison)
{
	auto_free char *first = started_by(comparison->labels.items[0]);
	auto_text struct text each = {};
	bool same = true;

	list_for_each(label, &comparison->labels) {
		auto_free char *own = started_by(label);

		same &= streq(own, first);
		if (!*own)
			continue;
		text_addf(&each, "\n");
		wrap_prose(&each, "", "For %s, kvmpress itself starts these:", label->name);
		text_addf(&each, "%s", own);
	}
	if (!same)
		text_addf(out, "%s", text_str(&each));
	else if (*first)
		text_addf(out, "\nkvmpress itself starts these:\n%s", first);
}

char *procedure_text(const struct comparison *comparison)
{
	struct text out = {};

	add_script(&out, comparison);
	add_started(&out, comparison);
	return text_steal(&out);
}
