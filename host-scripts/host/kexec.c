// SPDX-License-Identifier: MIT
/* Loads a kernel for kexec, and writes the units and the state that carry a command over a boot. */
#include "host/kexec.h"

#include <linux/kexec.h>
#include <sys/syscall.h>

#include "common/clock.h"
#include "common/file.h"
#include "host/systemd.h"
#include "support/interrupt.h"
#include "support/watchdog.h"

#define UNITS "/etc/systemd/system/"
#define HOME_UNIT "kvmpress-kexec.service"
#define TEST_UNIT "kvmpress-kexec-test.service"
#define HOME_LINK UNITS "multi-user.target.wants/" HOME_UNIT
#define SCRIPT STATE_FOLDER "/kexec-resume"
#define STATE STATE_FOLDER "/kexec.json"
#define SHUTDOWN_SECONDS 900

/* Only this starts the unit that may reset the machine, so an ordinary boot cannot loop. */
#define TEST_MARK "systemd.wants=" TEST_UNIT
/* Each makes one kind of hang a reset. initramfs-tools heeds panic=, dracut the two rd. words. */
#define GUARDS                                                                                 \
	"panic=10 oops=panic softlockup_panic=1 nmi_watchdog=panic "                           \
	"sysctl.kernel.hung_task_panic=1 rd.shell=0 rd.emergency=reboot systemd.crash_reboot " \
	"systemd.watchdog_sec=600"

/* A shutdown ends the command with 128 and a signal's number. */
#define SERVICE "[Service]\nExecStart=/bin/sh " SCRIPT "\nSuccessExitStatus=129 130 143\n"

static const char home_unit[] = "[Unit]\n"
				"Description=kvmpress ab --kexec, on the original kernel\n"
				"ConditionKernelCommandLine=!" TEST_MARK "\n"
				"After=multi-user.target\n" SERVICE;

/* It outlasts a boot that ends in emergency mode, so that its time-out does too. */
static const char test_unit[] = "[Unit]\n"
				"Description=kvmpress ab --kexec, on a kernel under test\n"
				"DefaultDependencies=no\n"
				"IgnoreOnIsolate=yes\n"
				"After=multi-user.target\n"
				"Conflicts=shutdown.target\n"
				"Before=shutdown.target\n"
				"JobTimeoutSec=15min\n"
				"JobTimeoutAction=reboot-force\n"
				"FailureAction=reboot-force\n" SERVICE "NotifyAccess=all\n"
				"WatchdogSec=15min\n"
				"WatchdogSignal=SIGKILL\n";

/* clang-format off */
#define OWN(...) FIELD(struct boot_entry, __VA_ARGS__)
const struct schema boot_entry_schema = SCHEMA(struct boot_entry,
	OWN(release, REQUIRED), OWN(image), OWN(initrd));
#undef OWN

#define OWN(...) FIELD(struct kexec_state, __VA_ARGS__)
static const struct schema state_schema = SCHEMA(struct kexec_state,
	OWN(folder, REQUIRED), OWN(cmdline, REQUIRED),
	FIELD_OF(FIELD_STRUCT, boot_entry_schema, struct kexec_state, home),
	OWN(run), OWN(release), OWN(from_home), OWN(started), OWN(ending), OWN(code));
/* clang-format on */

int kexec_check(struct error *err)
{
	if (!systemd_is_init())
		error_set(err, STATUS_SKIP, "--kexec needs systemd, to go on after each boot");
	else if (access("/sys/kernel/kexec_loaded", F_OK))
		error_set(err, STATUS_SKIP, "--kexec needs a kernel with CONFIG_KEXEC_FILE");
	else
		return 0;
	return error_fix(err, "boot each kernel by hand, and use run --native --label NAME");
}

bool kexec_is_test_boot(void)
{
	auto_free char *cmdline = file_read(AT_FDCWD, "/proc/cmdline");

	return cmdline && strstr(cmdline, TEST_MARK);
}

bool kexec_is_pending(void)
{
	return !access(STATE, F_OK) || !access(UNITS HOME_UNIT, F_OK);
}

/* From /proc, since a bundle's launcher is an argument of its loader. */
static int add_own_command(struct strv *argv, struct error *err)
{
	auto_free char *program = realpath("/proc/self/exe", NULL);
	auto_text struct text words = {};

	if (!program || file_load(AT_FDCWD, "/proc/self/cmdline", SIZE_MAX, &words))
		return error_sys(err, "cannot read our own command line");
	strv_add(argv, program);
	for (size_t at = strlen(words.data) + 1; at < words.length;
	     at += strlen(words.data + at) + 1)
		strv_add(argv, words.data + at);
	return 0;
}

static void add_environment(struct strv *argv)
{
	for_each_entry(prefix,
		       STRINGS("HOME=", "PATH=", "XDG_CACHE_HOME=", "SUDO_UID=", "KVMPRESS_"))
		for (char **variable = environ; *variable; variable++)
			if (skip_prefix(*variable, prefix))
				strv_add(argv, *variable);
}

static int write_script(const struct strv *more, const char *log, struct error *err)
{
	auto_free char *here = getcwd(NULL, 0), *command = NULL, *output = NULL, *script = NULL;
	auto_strv struct strv argv = {}, file = {};

	if (!here)
		return error_sys(err, "cannot tell the current folder");
	strv_add_all(&argv, "env", "--chdir", here);
	add_environment(&argv);
	if (add_own_command(&argv, err))
		return -1;
	strv_concat(&argv, more);
	strv_add(&file, log);
	command = strv_join(&argv);
	output = strv_join(&file);
	script = xasprintf("exec %s >>%s 2>&1\n", command, output);
	return file_replace(AT_FDCWD, SCRIPT, script, 0600, err);
}

int kexec_install(const struct strv *more, const char *log, struct error *err)
{
	if (write_script(more, log, err) ||
	    make_folders(UNITS "multi-user.target.wants", 0755, err) ||
	    file_replace(AT_FDCWD, UNITS HOME_UNIT, home_unit, 0644, err) ||
	    file_replace(AT_FDCWD, UNITS TEST_UNIT, test_unit, 0644, err))
		return -1;
	if (symlink("../" HOME_UNIT, HOME_LINK) && errno != EEXIST)
		return error_sys(err, "cannot create " HOME_LINK);
	return 0;
}

int kexec_cancel(struct error *err)
{
	for_each_entry(path, STRINGS(HOME_LINK, UNITS TEST_UNIT, SCRIPT, UNITS HOME_UNIT, STATE))
		if (unlink(path) && errno != ENOENT)
			return error_sys(err, "cannot remove %s", path);
	return 0;
}

int kexec_state_load(struct kexec_state *state, struct error *err)
{
	auto_json json_t *json = json_load_file(STATE, 0, NULL);

	if (!schema_read(&state_schema, state, json, err))
		return 0;
	error_set(err, STATUS_ERROR, STATE " is missing or damaged");
	return error_fix(err, "sudo kvmpress restore");
}

int kexec_state_save(const struct kexec_state *state, struct error *err)
{
	auto_json json_t *json = schema_write(&state_schema, state);
	auto_free char *text = json_dumps(json, JSON_INDENT(2));

	if (make_folders(STATE_FOLDER, STATE_MODE, err) ||
	    file_replace(AT_FDCWD, STATE, text, 0600, err))
		return -1;
	/* The results and the units too, since the next kernel may die before it writes a block. */
	sync();
	return 0;
}

void kexec_state_free(struct kexec_state *state)
{
	schema_free(&state_schema, state);
}

static const char *advice_on_refusal(int errnum)
{
	if (errnum == ENOSYS)
		return "the running kernel needs CONFIG_KEXEC_FILE";
	if (errnum == ENOEXEC)
		return "give an image that kexec_file_load() takes; on arm64, unpack it first";
	return "see dmesg; with Secure Boot it must be signed, and kernel.kexec_load_disabled must be 0";
}

int kexec_prepare(const struct boot_entry *entry, const char *cmdline, bool test, struct error *err)
{
	auto_free char *line = xasprintf("%s%s", cmdline, test ? " " GUARDS " " TEST_MARK : "");
	auto_close int image = open(entry->image, O_RDONLY | O_CLOEXEC);
	auto_close int initrd = entry->initrd ? open(entry->initrd, O_RDONLY | O_CLOEXEC) : -1;
	int errnum;

	if (image < 0 || (entry->initrd && initrd < 0))
		return error_sys(err, "cannot read %s", image < 0 ? entry->image : entry->initrd);
	if (!syscall(SYS_kexec_file_load, image, initrd, strlen(line) + 1, line,
		     initrd < 0 ? KEXEC_FILE_NO_INITRAMFS : 0UL))
		return 0;
	errnum = errno;
	error_sys_as(err, STATUS_SKIP, "the running kernel cannot load %s", entry->image);
	return error_fix(err, "%s", advice_on_refusal(errnum));
}

/* Not systemctl kexec or reboot, which would refuse while another user is logged in. */
int kexec_leave(bool loaded, struct error *err)
{
	uint64_t start = clock_ns(), patience = SHUTDOWN_SECONDS;

	/* Even a failure gets a moment, since the shutdown may be what has ended systemctl. */
	if (systemctl(err, "start", "--no-block", "--job-mode=replace-irreversibly",
		      loaded ? "kexec.target" : "reboot.target"))
		patience = 10;
	else
		error_set(err, STATUS_ERROR, "systemd has not shut the machine down");
	while (!interrupt_check(err) && seconds_since(start) < (double)patience) {
		watchdog_feed();
		sleep_ms(100);
	}
	return -1;
}
