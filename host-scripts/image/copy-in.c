// SPDX-License-Identifier: MIT
/* Lists the files of --copy-in, and checks that the lab can hold them. */
#include "image/copy-in.h"

#include <fts.h>

#include "common/units.h"

/* They become arguments of a program. */
#define MOST_FILES 5000
/* The lab's memory holds an image twice while it is unpacked, and only half of it may be files. */
#define MEMORY_PER_BYTE 4
#define LAB_OWN (512 * MIB)
#define USUAL_ROOM (96 * MIB)

/* A program gets its libraries too. Links are followed, since they may lead out of the folder. */
static int add_tree(struct strv *args, char *root, const char *name, uint64_t *bytes,
		    struct error *err)
{
	FTS *walk = fts_open((char *[]){ root, NULL }, FTS_LOGICAL | FTS_NOCHDIR, NULL);
	int result = walk ? 0 : error_sys_as(err, STATUS_USAGE, "cannot read it");

	for (FTSENT *it; !result && (it = fts_read(walk));) {
		if (it->fts_info == FTS_D || it->fts_info == FTS_DP)
			continue;
		if (it->fts_info != FTS_F || access(it->fts_path, R_OK) ||
		    strchr(it->fts_path, '\n'))
			result = error_usage(err, "%s is not a plain file that can be read",
					     it->fts_path);
		else if (args->count >= 3 * MOST_FILES)
			result =
				error_usage(err, "it has more than %d files; give it as a tar file",
					    MOST_FILES);
		if (result)
			break;
		strv_add_all(args, it->fts_statp->st_mode & 0111 ? "--program" : "--file",
			     it->fts_path);
		strv_addf(args, "%s%s", name, it->fts_path + strlen(root));
		*bytes += it->fts_statp->st_size;
	}
	if (walk)
		fts_close(walk);
	return result;
}

static int add_path(struct strv *args, const char *path, const char *folder, struct strv *names,
		    uint64_t *bytes, struct error *err)
{
	auto_free char *root = realpath(path, NULL), *name = NULL;

	if (!root)
		return error_sys_as(err, STATUS_USAGE, "cannot read it");
	/* A link keeps its own name, which "." and "folder/" do not have. */
	name = xasprintf("%s/%s", folder,
			 basename(basename(path)[strspn(basename(path), ".")] ? path : root));
	if (strv_contains(names, name))
		return error_usage(err, "another has the name %s too; copy their folders instead",
				   basename(name));
	strv_add(names, name);
	return add_tree(args, root, name, bytes, err);
}

int copy_in(struct strv *args, const struct strv *paths, const char *folder, uint64_t memory,
	    struct error *err)
{
	auto_strv struct strv names = {};
	uint64_t bytes = 0, needed;

	strv_for_each(path, paths)
		if (add_path(args, path, folder, &names, &bytes, err))
			return error_wrap(err, "--copy-in %s", path);
	needed = MEMORY_PER_BYTE * bytes + LAB_OWN;
	if (bytes <= USUAL_ROOM || needed <= memory)
		return 0;
	error_usage(err, "--copy-in: the lab's memory cannot hold %s of files",
		    format_size(bytes).s);
	return error_fix(err, "give it more: --set lab.memory=%luG",
			 (unsigned long)DIV_ROUND_UP(needed, GIB));
}
