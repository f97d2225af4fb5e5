// SPDX-License-Identifier: MIT
/* A growing list of structures. */
#include "common/list.h"

void *list_grow(void *list, size_t size)
{
	struct list *all = list;

	all->items = xrealloc(all->items, (all->count + 2) * sizeof(*all->items));
	all->items[all->count + 1] = NULL;
	return all->items[all->count++] = xcalloc(1, size);
}

void *list_lookup(const void *list, const char *name)
{
	list_for_each(item, (const struct list *)list)
		if (*(char **)item && streq(*(char **)item, name))
			return item;
	return NULL;
}

void *list_lookup_or_grow(void *list, size_t size, const char *name)
{
	char **item = list_lookup(list, name) ?: list_grow(list, size);

	*item = *item ?: xstrdup(name);
	return item;
}

void list_remove(void *list, size_t index)
{
	struct list *all = list;

	free(all->items[index]);
	memmove(&all->items[index], &all->items[index + 1],
		(all->count-- - index) * sizeof(void *));
}

void list_free(void *list)
{
	struct list *all = list;

	list_for_each(item, all)
		free(item);
	free(all->items);
	*all = (struct list){};
}
