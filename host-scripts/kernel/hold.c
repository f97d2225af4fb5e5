// SPDX-License-Identifier: MIT
/* Keeps entries of the cache of builds from being removed while this process lives. */
#include "kernel/hold.h"

#include <fnmatch.h>
#include <sys/file.h>

#include "common/file.h"
#include "support/paths.h"

static struct {
	char *folder;
	pid_t owner;
	int lock;
} holder;

/* trim_cache() has this lock for the moment between its look at the holders and a removal. */
static int lock_holders(char **folder, struct error *err)
{
	int fd;

	*folder = path_in_cache(BUILD_CACHE "/held", err);
	if (!*folder)
		return -1;
	fd = open(*folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd >= 0 && !flock(fd, LOCK_SH))
		return fd;
	error_sys(err, "cannot lock %s", *folder);
	close_fd(&fd);
	return -1;
}

/* The next build clears up after a process that was killed. */
static void let_go(void)
{
	if (getpid() == holder.owner)
		remove_tree(holder.folder);
}

static int become_holder(struct error *err)
{
	auto_free char *parent = NULL, *folder = NULL;
	auto_close int holders = lock_holders(&parent, err);

	if (holders < 0)
		return -1;
	folder = xasprintf("%s/XXXXXX", parent);
	holder.lock = mkdtemp(folder) ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
	if (holder.lock < 0 || flock(holder.lock, LOCK_SH))
		return error_sys(err, "cannot make a folder in %s", parent);
	holder.folder = xstrdup(folder);
	holder.owner = getpid();
	atexit(let_go);
	return 0;
}

const char *hold_folder(struct error *err)
{
	return holder.folder || !become_holder(err) ? holder.folder : NULL;
}

static int hold_name(const char *name, struct error *err)
{
	const char *folder = hold_folder(err);
	auto_free char *parent = NULL, *path = NULL;
	auto_close int holders = folder ? lock_holders(&parent, err) : -1, mark = -1;

	if (holders < 0)
		return -1;
	path = xasprintf("%s/%.*s", folder, (int)strcspn(name, "/"), name);
	mark = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	return mark < 0 ? error_sys(err, "cannot make %s", path) : 0;
}

/* To ask for the cache creates it, so only a path that looks like one of its own gets that far. */
int hold_entry(const char *path, struct error *err)
{
	auto_free char *real = realpath(path, NULL), *top = NULL, *link = NULL, *cache = NULL;
	struct error no_cache;
	const char *rest;

	if (!real || fnmatch("*/@(kernel|source)-+([0-9a-f])?(/*)", real, FNM_EXTMATCH))
		return 0;
	top = path_in_cache("", &no_cache);
	link = top ? xasprintf("%s" BUILD_CACHE, top) : NULL;
	cache = link ? realpath(link, NULL) : NULL;
	rest = cache ? skip_prefix(real, cache) : NULL;
	return rest && *rest == '/' ? hold_name(rest + 1, err) : 0;
}
