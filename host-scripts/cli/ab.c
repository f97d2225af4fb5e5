// SPDX-License-Identifier: MIT
/* Each run is a kvmpress run in a process of its own: the very command that --print-jobs prints. */
#include <signal.h>
#include <sys/file.h>

#include <sys/wait.h>

#include "cli/compare.h"
#include "cli/schedule.h"
#include "common/file.h"
#include "plan/variants.h"
#include "result/folder.h"
#include "support/interrupt.h"

/* What the folder was started with. Its name keeps compare from reading it. */
#define MARK "ab.txt"

/* Returns its exit code, or -1. Its summary is dropped; its progress and its errors are not. */
static int run_child(struct strv *argv, struct error *err)
{
	pid_t pid = fflush(NULL) ? -1 : process_fork(true);
	int status;

	if (pid < 0)
		return error_sys(err, "cannot start a run");
	if (!pid) {
		if (!freopen("/dev/null", "w", stdout))
			_exit(STATUS_ERROR);
		closefrom(STDERR_FILENO + 1);
		_exit(command_execute(&run_command, (int)argv->count, argv->items));
	}
	while (!process_wait(pid, 100, &status))
		if (interrupt_check(err))
			kill(pid, interrupt_signal());
	if (WIFSIGNALED(status) && !interrupt_signal())
		return error_set(err, STATUS_ERROR, "a run was killed by signal %d",
				 WTERMSIG(status));
	return interrupt_signal() ? STATUS_INTERRUPTED : WEXITSTATUS(status);
}

/* So that a mistake in the last variant does not show only after hours. */
static int try_plans(const struct schedule *schedule, struct error *err)
{
	int code = 0;

	for (size_t i = 0; !code && i < schedule->points * schedule->labels.count; i++) {
		auto_strv struct strv argv = {};

		schedule_command(schedule, schedule_slot(schedule, i), &argv);
		strv_add(&argv, "--dry-run");
		code = run_child(&argv, err);
	}
	return code;
}

/* Only the keys and their values, and the flags that a job would not heed. */
static int check_jobs(const struct schedule *schedule, struct error *err)
{
	const struct arguments *given = schedule->arguments;
	int result = 0;

	if (given->given & (OPTIONS_FOR_CI | OPTION_JSON | OPTION_FAIL_IF_WORSE))
		return error_usage(
			err,
			"--print-jobs compares nothing; give the flags for that to kvmpress compare");
	for (size_t i = 0; !result && i < schedule->points * schedule->labels.count; i++) {
		auto_strv struct strv argv = {};
		struct scenario scenario = {};
		struct arguments job;

		schedule_command(schedule, schedule_slot(schedule, i), &argv);
		result = arguments_parse(&job, &run_command, (int)argv.count, argv.items, err) ?:
				 input_read_scenario(&scenario, &job, NULL, err);
		arguments_free(&job);
		scenario_free(&scenario);
	}
	return result;
}

static void add_whole_command(const struct schedule *schedule, size_t number, const char *root,
			      struct strv *argv)
{
	struct slot slot = schedule_slot(schedule, number);
	auto_free char *folder = schedule_folder(schedule, slot, root);

	schedule_command(schedule, slot, argv);
	strv_add_all(argv, "-o", folder);
}

static int print_jobs(const struct schedule *schedule, const char *root, const char *joint)
{
	for (size_t i = 0; i < schedule_length(schedule); i++) {
		auto_strv struct strv argv = {};
		auto_free char *line = NULL;

		strv_add(&argv, getenv(BUNDLE_VARIABLE) ? "kvmpress" : program_invocation_name);
		add_whole_command(schedule, i, root, &argv);
		line = strv_join(&argv);
		printf("%s%s", line, (i + 1) % schedule->labels.count ? joint : "\n");
	}
	return STATUS_PASS;
}

/* The first round's commands, and the scenario. More rounds may be added later. */
static char *describe_schedule(const struct schedule *schedule, struct error *err)
{
	struct scenario scenario;
	struct text text = {};

	for (size_t i = 0; i < schedule->points * schedule->labels.count; i++) {
		auto_strv struct strv argv = {};
		auto_free char *line = NULL;

		schedule_command(schedule, schedule_slot(schedule, i), &argv);
		line = strv_join(&argv);
		text_addf(&text, "kvmpress %s\n", line);
	}
	if (!input_read_scenario(&scenario,
				 &(struct arguments){ .scenario = schedule->arguments->scenario },
				 NULL, err))
		text_addf(&text, "\n%s", scenario.text);
	scenario_free(&scenario);
	return text_steal(&text);
}

static int start_or_resume(const struct schedule *schedule, const char *root, int dir,
			   struct error *err)
{
	auto_free char *wanted = describe_schedule(schedule, err);
	auto_text struct text found = {};
	struct folder empty;
	int result;

	if (flock(dir, LOCK_EX | LOCK_NB))
		return error_usage(err, "-o %s: another kvmpress ab is at work in it", root);
	if (!file_load(dir, MARK, 2 * MAX_SCENARIO_SIZE + strlen(wanted), &found)) {
		if (streq(text_str(&found), wanted))
			return 0;
		error_usage(err,
			    "-o %s: it was started with other variants, flags or another scenario",
			    root);
		return error_fix(err, "%s/" MARK " has those; give the same, or name a new folder",
				 root);
	}
	result = folder_init(&empty, root, -1, err) ?: file_replace(dir, MARK, wanted, 0666, err);
	folder_free(&empty);
	return result;
}

/* Whether the kernel under test had its say. Whatever else is there is kept, under another name. */
static int settle_folder(const char *folder, bool *done, struct error *err)
{
	auto_free char *path = xasprintf("%s/result.json", folder);
	auto_json json_t *result = json_load_file(path, 0, NULL);
	const char *verdict = json_get_text(result, "verdict");

	*done = streq(verdict, "pass") || streq(verdict, "fail") || streq(verdict, "invalid");
	for (int n = 1; !*done && !access(folder, F_OK); n++) {
		auto_free char *aside = xasprintf("%s-stopped-%d", folder, n);

		if (access(aside, F_OK) && rename(folder, aside))
			return error_sys(err, "cannot move %s aside", folder);
	}
	return 0;
}

static int run_all(const struct schedule *schedule, const char *root, struct error *err)
{
	for (size_t i = 0; i < schedule_length(schedule); i++) {
		auto_strv struct strv argv = {};
		const char *folder;
		bool done;
		int code;

		add_whole_command(schedule, i, root, &argv);
		folder = argv.items[argv.count - 1];
		if (interrupt_check(err) || settle_folder(folder, &done, err))
			return -1;
		fprintf(stderr, "run %zu of %zu: %s%s\n", i + 1, schedule_length(schedule), folder,
			done ? " is done already" : "");
		code = done ? STATUS_PASS : run_child(&argv, err);
		if (code == STATUS_PASS || code == STATUS_FAIL || code == STATUS_INVALID)
			continue;
		fprintf(stderr, "kvmpress: to go on from here, give the same command with -o %s\n",
			root);
		return code;
	}
	return 0;
}

static int carry_out(const struct schedule *schedule, const char *root, struct error *err)
{
	auto_strv struct strv inputs = {};
	auto_close int dir = -1;
	int code;

	if (make_folders(root, 0777, err)) {
		err->status = STATUS_USAGE;
		return error_wrap(err, "-o %s", root);
	}
	dir = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (dir < 0)
		return error_sys_as(err, STATUS_USAGE, "-o %s", root);
	code = start_or_resume(schedule, root, dir, err) ?: run_all(schedule, root, err);
	if (!code)
		fprintf(stderr, "the results are in %s\n\n", root);
	strv_add(&inputs, root);
	return code  ?:
		       compare_inputs(schedule->arguments, &inputs, schedule->labels.items[0], true,
				      err);
}

static int follow(const struct schedule *schedule, struct error *err)
{
	const struct arguments *arguments = schedule->arguments;
	auto_free char *root =
		arguments->output ? xstrdup(arguments->output) : folder_default_path();
	double percent;
	int code;

	/* They may be for other machines, whose kernels and files this one lacks. */
	if (arguments->given & OPTION_PRINT_JOBS)
		return check_jobs(schedule, err) ?: print_jobs(schedule, root, " && ");
	interrupt_catch();
	code = compare_parse_gate(arguments, &percent, err) ?: try_plans(schedule, err);
	if (code)
		return code;
	return arguments->given & OPTION_DRY_RUN ? print_jobs(schedule, root, "\n") :
						   carry_out(schedule, root, err);
}

static bool chooses_variant(const struct strv *settings)
{
	return settings->count && strcasestr(settings->items[0], "scenario.variant");
}

/* The scenario's variants are what ab varies or, if something else is, the points of a sweep. */
static int add_variants(struct arguments *own, struct strv *settings, struct strv *names,
			struct error *err)
{
	struct scenario scenario;
	int result = input_read_scenario(
		&scenario,
		&(struct arguments){ .scenario = own->scenario, .overrides = own->overrides }, NULL,
		err);

	if (!result && !chooses_variant(&own->varied) && !chooses_variant(&own->sweeps))
		variants_list(&scenario, names);
	scenario_free(&scenario);
	for (size_t i = 0; i < names->count; i++)
		strv_addf(settings, "scenario.variant=%s", names->items[i]);
	if (!names->count)
		return result;
	if (!own->varied.count && own->kernels.count < 2) {
		own->varied = *settings;
		own->labels = own->labels.count ? own->labels : *names;
	} else if (!own->sweeps.count) {
		own->sweeps = *settings;
	} else {
		error_usage(err, "the scenario's variants would be a second sweep");
		return error_fix(err, "choose one: --set %s", settings->items[0]);
	}
	return 0;
}

static int ab(const struct arguments *arguments, struct error *err)
{
	auto_strv struct strv settings = {};
	auto_strv struct strv names = {};
	struct arguments own = *arguments;
	struct schedule schedule = {};
	int code =
		add_variants(&own, &settings, &names, err) || schedule_init(&schedule, &own, err) ?
			-1 :
			follow(&schedule, err);

	schedule_free(&schedule);
	return code;
}

const struct command ab_command = {
	.name = "ab",
	.summary = "Run variants in turn, several times each, and compare them",
	.example = "kvmpress ab --kernel ~/before --kernel ~/after --runs 5 -o results",
	.options = OPTION_SCENARIO | OPTIONS_WHERE | OPTION_SET | OPTION_LABEL | OPTION_OUTPUT |
		   OPTION_DRY_RUN | OPTION_FIT | OPTION_DURATION | OPTION_IMAGE | OPTION_VARY |
		   OPTION_SWEEP | OPTION_RUNS | OPTION_PRINT_JOBS | OPTION_JSON |
		   OPTION_FAIL_IF_WORSE | OPTIONS_FOR_CI,
	.repeats = OPTION_KERNEL | OPTION_VARY | OPTION_SWEEP | OPTION_LABEL,
	.run = ab,
};
