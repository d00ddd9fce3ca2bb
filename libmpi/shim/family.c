// Finds out which binary interface the process uses, from the libraries that it has asked for.
#include "shim.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct name {
  const char *prefix, *ours;
  enum gompi_family family;
} names[] = {
    {"libmpich.so", "libmpich.so.12", GOMPI_MPICH},
    {"libmpi.so.12", "libmpi.so.12", GOMPI_MPICH},
    {"libmpi.so.40", "libmpi.so.40", GOMPI_OPEN_MPI},
    {"libmpi_mpifh.so.40", "libmpi_mpifh.so.40", GOMPI_OPEN_MPI},
    {"libmpi_abi.so", "libmpi_abi.so.1", GOMPI_STANDARD},
};
enum { NAMES = sizeof names / sizeof *names };

static const struct name *recognize(const char *path) {
  for (int i = 0; i < NAMES; i++)
    if (!strncmp(basename(path), names[i].prefix, strlen(names[i].prefix))) return &names[i];
  return NULL;
}

struct need {
  const struct name *name;
  const char *by;
};

static _Noreturn void refuse_mixture(struct need first, struct need second) {
  static char what[2 * 4096];
  const char *parts[] = {first.by, " needs ", first.name->ours, ", and ", second.by, " needs ", second.name->ours};
  for (int i = 0; i < 7; i++) strncat(what, parts[i], 4000);
  gompi_die(what, "all parts of one process must be built for the same MPI");
}

static int note_needs(struct dl_phdr_info *object, size_t size, void *data) {
  struct need *found = data;
  const ElfW(Dyn) *entries = NULL;
  ElfW(Addr) strings = 0;
  if (recognize(object->dlpi_name)) return 0;
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_DYNAMIC) entries = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
  for (const ElfW(Dyn) *entry = entries; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
  if (strings < object->dlpi_addr) strings += object->dlpi_addr; // the loader relocates it only where it can write
  for (const ElfW(Dyn) *entry = entries; entry && entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag != DT_NEEDED) continue;
    struct need need = {recognize((const char *)strings + entry->d_un.d_val), *object->dlpi_name ? object->dlpi_name : "the program"};
    if (need.name && !found->name) *found = need;
    else if (need.name && need.name->family != found->name->family) refuse_mixture(*found, need);
  }
  return 0;
}

static const struct name *_Atomic opened; // the last that the program gave to dlopen

enum gompi_family gompi_family(int *certain) {
  struct need found = {0};
  dl_iterate_phdr(note_needs, &found);
  *certain = found.name != NULL;
  const struct name *name = found.name ? found.name : opened;
  return name ? name->family : gompi_own_family;
}

// A link such as /usr/lib/libmpi.so shows its interface only by where it leads.
static const struct name *follow(const char *path) {
  char *target = realpath(path, NULL);
  const struct name *name = target ? recognize(target) : NULL;
  free(target);
  return name;
}

// Follows the first libmpi.so in the directories that dlopen would search for the code at caller.
static const struct name *search(void *caller) {
  Dl_info place;
  void *object;
  Dl_serinfo size, *list;
  if (!dladdr1(caller, &place, &object, RTLD_DL_LINKMAP) || dlinfo(object, RTLD_DI_SERINFOSIZE, &size) || !(list = malloc(size.dls_size))) return NULL;
  *list = size;
  char path[PATH_MAX];
  int found = 0, count = dlinfo(object, RTLD_DI_SERINFO, list) ? 0 : list->dls_cnt;
  for (int i = 0; i < count && !found; i++)
    found = snprintf(path, sizeof path, "%s/libmpi.so", list->dls_serpath[i].dls_name) < sizeof path && !access(path, F_OK);
  free(list);
  return found ? follow(path) : NULL;
}

__attribute__((noinline)) static const char *redirect(const char *path, void *caller) {
  static char *_Atomic ours[NAMES];
  const struct name *name = strcmp(basename(path), "libmpi.so") ? recognize(path) : strchr(path, '/') ? follow(path) : search(caller);
  if (!name) return path;
  opened = name;
  if (!ours[name - names]) ours[name - names] = gompi_beside(name->ours);
  return ours[name - names];
}

// A program that opens an MPI by any name or path gets ours. This must end in a tail call, since dlopen searches its caller's rpath.
void *dlopen(const char *path, int flags) {
  NEXT(dlopen);
  return next(path ? redirect(path, __builtin_return_address(0)) : NULL, flags);
}
