// What Go calls, since it cannot call through C's function pointers. Errors are negative, as libfabric's are.
#include "abi.h"

enum { OFI_BATCH = 16, OFI_NAME_SIZE = 256 };

struct ofi_endpoint {
  struct fi_info *info;
  struct fid_fabric *fabric;
  struct fid_domain *domain;
  struct fid_av *av;
  struct fid_cq *cq;
  struct fid_ep *ep;
  int wait_fd; // or -1
  size_t name_size;
  char name[OFI_NAME_SIZE];
  struct fi_cq_msg_entry completions[OFI_BATCH];
  int error; // of completions[0]
};

// A provider may use the start of an operation's context until the operation ends.
struct ofi_context {
  struct fi_context2 providers;
  int index;
};

// ofi_load returns NULL, or why it failed.
const char *ofi_load(void);
uint32_t ofi_version(void);
const char *ofi_strerror(int code);
int ofi_list(int remote, struct fi_info **list);
void ofi_free_list(struct fi_info *list);

// ofi_open names the call that fails in step.
int ofi_open(struct ofi_endpoint *e, const struct fi_info *info, const char **step);
// ofi_disable ends all transfers. ofi_close follows once the regions are closed.
void ofi_disable(struct ofi_endpoint *e);
void ofi_close(struct ofi_endpoint *e);

int ofi_insert(struct ofi_endpoint *e, const void *name, uint64_t *address);
int ofi_register(struct ofi_endpoint *e, uintptr_t data, size_t size, uint64_t access, uint64_t key, struct fid_mr **mr);
void ofi_deregister(struct fid_mr *mr);
int ofi_trywait(struct ofi_endpoint *e);

// The calls for each message take addresses as integers, which spares them cgo's checks.
int ofi_poll(uintptr_t e);
int ofi_inject(uintptr_t ep, uintptr_t data, size_t size, uint64_t to);
int ofi_send(uintptr_t ep, uintptr_t data, size_t size, uintptr_t desc, uint64_t to, uintptr_t context);
int ofi_receive(uintptr_t ep, uintptr_t data, size_t size, uintptr_t desc, uintptr_t context);
int ofi_read(uintptr_t ep, uintptr_t data, size_t size, uintptr_t desc, uint64_t from, uint64_t address, uint64_t key, uintptr_t context);
