// SPDX-License-Identifier: MIT
/* Prepares a guest or the lab after boot: mounts, modules, the port and swap. */
#include "guest-image/init-machine.h"

#include <glob.h>
#include <inttypes.h>
#include <libgen.h>
#include <net/if.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/swap.h>
#include <sys/syscall.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/message.h"
#include "common/swap-header.h"

static int mount_new(const char *type, const char *path, struct error *err)
{
	if (mount(type, path, type, 0, NULL) && errno != EBUSY)
		return error_sys(err, "cannot mount %s on %s", type, path);
	return 0;
}

/*
 * The kernel hands MODULE.NAME=VALUE only to a module that is built in. @path ends in -MODULE.ko.
 */
static char *parameters_of(const char *path)
{
	auto_free char *line = file_read(AT_FDCWD, "/proc/cmdline");
	const char *module = strrchr(path, '-') + 1;
	struct text parameters = {};
	char *rest = line;

	for (char *word; (word = strsep(&rest, " "));) {
		size_t length = strcspn(word, ".=");

		for (char *dash; (dash = memchr(word, '-', length));)
			*dash = '_';
		if (word[length] == '.' && !strncmp(word, module, length + 1))
			text_addf(&parameters, "%s ", word + length + 1);
	}
	return text_steal(&parameters);
}

/* A module that fails to load may not be needed, so only warn. Its user fails later if it is. */
static void load_modules(void)
{
	glob_t modules;

	if (glob("/modules/*.ko", 0, NULL, &modules))
		return;
	for (size_t i = 0; i < modules.gl_pathc; i++) {
		auto_free char *parameters = parameters_of(modules.gl_pathv[i]);
		auto_close int fd = open(modules.gl_pathv[i], O_RDONLY | O_CLOEXEC);

		if (syscall(SYS_finit_module, fd, parameters, 0) && errno != EEXIST)
			fprintf(stderr, "kvmpress-init: cannot load %s: %m\n", modules.gl_pathv[i]);
	}
	globfree(&modules);
}

/* Only kvmpress-micro uses it, and says what fails without it. */
static void raise_loopback(void)
{
	auto_close int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (!access("/bin/kvmpress-micro", F_OK))
		ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){ .ifr_name = "lo", .ifr_flags = IFF_UP });
}

int machine_boot(struct error *err)
{
	if (mount_new("proc", "/proc", err) || mount_new("sysfs", "/sys", err) ||
	    mount_new("devtmpfs", "/dev", err))
		return error_fix(
			err, "the kernel needs CONFIG_PROC_FS, CONFIG_SYSFS and CONFIG_DEVTMPFS");
	load_modules();
	raise_loopback();
	return 0;
}

/* Without udev there are no links by name. This finds the device whose file in sysfs says @name. */
static char *find_device(const char *pattern, const char *name)
{
	char *device = NULL;
	glob_t files;

	if (glob(pattern, 0, NULL, &files))
		return NULL;
	for (size_t i = 0; !device && i < files.gl_pathc; i++) {
		auto_free char *text = file_read(AT_FDCWD, files.gl_pathv[i]);

		if (text && streq(text, name))
			device = xasprintf("/dev/%s", basename(dirname(files.gl_pathv[i])));
	}
	globfree(&files);
	return device;
}

char *machine_await_disk(const char *serial)
{
	for (uint64_t start = clock_ns();; sleep_ms(DEVICE_POLL_MS)) {
		char *device = find_device("/sys/block/vd*/serial", serial);

		if (device || seconds_since(start) >= DEVICE_TIMEOUT_SECONDS)
			return device;
	}
}

int machine_open_port(struct error *err)
{
	uint64_t start = clock_ns();

	while (!access("/sys/class/virtio-ports", F_OK) &&
	       seconds_since(start) < DEVICE_TIMEOUT_SECONDS) {
		auto_free char *device = find_device("/sys/class/virtio-ports/*/name", AGENT_PORT);
		int fd = device ? open(device, O_RDWR | O_CLOEXEC) : -1;

		if (fd >= 0)
			return fd;
		sleep_ms(DEVICE_POLL_MS);
	}
	error_set(err, STATUS_ERROR, "there is no virtio-serial port to the launcher");
	return error_fix(
		err,
		"the kernel needs CONFIG_VIRTIO_PCI and CONFIG_VIRTIO_CONSOLE, built in or as modules beside it");
}

void machine_await_device(const char *device)
{
	uint64_t start = clock_ns();

	while (access(device, F_OK) && seconds_since(start) < DEVICE_TIMEOUT_SECONDS)
		sleep_ms(DEVICE_POLL_MS);
}

/* The header depends on the size of a page, which only the lab's kernel knows. */
static int swap_to(const char *device)
{
	auto_close int fd = open(device, O_WRONLY | O_CLOEXEC);
	uint64_t size;

	if (fd < 0 || ioctl(fd, BLKGETSIZE64, &size) || swap_header_write(fd, size, getpagesize()))
		return -1;
	close_fd(&fd);
	return swapon(device, 0);
}

/* The second name tells the launcher that this zram device is no accident of the host's. */
static int swap_to_ram(const char *name, uint64_t size, struct error *err)
{
	auto_free char *bytes = xasprintf("%" PRIu64, size);

	if (!file_write(AT_FDCWD, "/sys/block/zram0/disksize", bytes, err) &&
	    !link("/dev/zram0", name) && !swap_to(name))
		return 0;
	error_sys_as(err, STATUS_SKIP, "cannot swap to zram, which lab.swap = ram asks for");
	return error_fix(err,
			 "the kernel needs CONFIG_SWAP and CONFIG_ZRAM; or --set lab.swap=hdd");
}

int machine_become_host(const char *device, bool ssd, uint64_t in_ram, struct error *err)
{
	auto_free char *rotational =
		xasprintf("/sys/block%s/queue/rotational", strrchr(device, '/') ?: "");

	/* The lab's heartbeat must not wait for swap, nor its readahead move a guest's pages. */
	mlockall(MCL_CURRENT | MCL_FUTURE);
	if (!*device)
		return 0;
	/* Failures are ignored here: the launcher checks for what it needs, and reports it. */
	mount_new("cgroup2", "/sys/fs/cgroup", err);
	mount_new("debugfs", "/sys/kernel/debug", err);
	mount_new("tracefs", "/sys/kernel/tracing", err);
	if (in_ram)
		return swap_to_ram(device, in_ram, err);
	machine_await_device(device);
	/* Only to a disk that does not rotate does Linux 6.12 swap a THP whole. */
	if (ssd && !access(device, F_OK) && file_write(AT_FDCWD, rotational, "0", err))
		return -1;
	if (!swap_to(device))
		return 0;
	error_sys_as(err, STATUS_SKIP, "cannot swap to %s", device);
	return error_fix(err, "the kernel needs CONFIG_SWAP and CONFIG_VIRTIO_BLK");
}
