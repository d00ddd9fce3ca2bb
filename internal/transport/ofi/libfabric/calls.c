//go:build cgo && linux

#include "calls.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>

// From this version on, EFA reads with the adapter rather than by messages.
enum { NEWEST_VERSION = 1 << 16 | 18 };

static struct {
  uint32_t (*version)(void);
  const char *(*strerror)(int);
  int (*getinfo)(uint32_t, const char *, const char *, uint64_t, const struct fi_info *, struct fi_info **);
  struct fi_info *(*dupinfo)(const struct fi_info *);
  void (*freeinfo)(struct fi_info *);
  int (*fabric)(struct fi_fabric_attr *, struct fid_fabric **, void *);
} fi;

// Some providers take over signals as they load or open, which would break Go's runtime and the program's handlers.
static const int coveted[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGINT, SIGTERM};
enum { COVETED = sizeof coveted / sizeof *coveted };

static void save_handlers(struct sigaction *saved) {
  for (int i = 0; i < COVETED; i++) sigaction(coveted[i], NULL, &saved[i]);
}

static void restore_handlers(const struct sigaction *saved) {
  for (int i = 0; i < COVETED; i++) sigaction(coveted[i], &saved[i], NULL);
}

const char *ofi_load(void) {
  struct sigaction saved[COVETED];
  save_handlers(saved);
  void *library = dlopen("libfabric.so.1", RTLD_NOW);
  restore_handlers(saved);
#define FIND(name) (fi.name = dlsym(library, "fi_" #name))
  return library && FIND(version) && FIND(strerror) && FIND(getinfo) && FIND(dupinfo) && FIND(freeinfo) && FIND(fabric) ? NULL : dlerror();
}

uint32_t ofi_version(void) { return fi.version(); }
const char *ofi_strerror(int code) { return fi.strerror(code); }
void ofi_free_list(struct fi_info *list) { fi.freeinfo(list); }

// The hints hold what the transport needs, and each demand of a provider's that it can meet.
int ofi_list(int remote, struct fi_info **list) {
  struct fi_info *hints = fi.dupinfo(NULL);
  if (!hints) return -ENOMEM;
  hints->caps = FI_MSG | FI_SEND | FI_RECV | FI_RMA | FI_READ | FI_REMOTE_READ | (remote ? FI_REMOTE_COMM : 0);
  hints->mode = FI_CONTEXT | FI_CONTEXT2;
  hints->ep_attr->type = FI_EP_RDM;
  hints->tx_attr->msg_order = hints->rx_attr->msg_order = FI_ORDER_SAS;
  hints->domain_attr->threading = FI_THREAD_DOMAIN;
  hints->domain_attr->control_progress = hints->domain_attr->data_progress = FI_PROGRESS_MANUAL;
  hints->domain_attr->resource_mgmt = FI_RM_ENABLED;
  hints->domain_attr->mr_mode = FI_MR_LOCAL | FI_MR_VIRT_ADDR | FI_MR_ALLOCATED | FI_MR_PROV_KEY | FI_MR_ENDPOINT;
  struct sigaction saved[COVETED];
  save_handlers(saved);
  int rc = fi.getinfo(fi.version() < NEWEST_VERSION ? fi.version() : NEWEST_VERSION, NULL, NULL, 0, hints, list);
  restore_handlers(saved);
  fi.freeinfo(hints);
  return rc;
}

static int close_object(void *object) {
  struct fid *fid = object;
  return fid ? fid->ops->close(fid) : 0;
}

// open_queue prefers a queue that has a descriptor to sleep on.
static int open_queue(struct ofi_endpoint *e) {
  struct fi_cq_attr attr = {.size = e->info->tx_attr->size + e->info->rx_attr->size, .format = FI_CQ_FORMAT_MSG, .wait_obj = FI_WAIT_FD};
  if (e->domain->ops->cq_open(e->domain, &attr, &e->cq, NULL) == 0) {
    if (e->cq->fid.ops->control(&e->cq->fid, FI_GETWAIT, &e->wait_fd) == 0) return 0;
    close_object(e->cq);
  }
  e->cq = NULL, e->wait_fd = -1, attr.wait_obj = FI_WAIT_NONE;
  return e->domain->ops->cq_open(e->domain, &attr, &e->cq, NULL);
}

static int open_objects(struct ofi_endpoint *e, const char **step) {
  struct fi_av_attr av = {.type = e->info->domain_attr->av_type};
  int rc;
#define STEP(name, call) \
  if (*step = name, (rc = call) != 0) return rc
  STEP("fi_fabric", fi.fabric(e->info->fabric_attr, &e->fabric, NULL));
  STEP("fi_domain", e->fabric->ops->domain(e->fabric, e->info, &e->domain, NULL));
  STEP("fi_av_open", e->domain->ops->av_open(e->domain, &av, &e->av, NULL));
  STEP("fi_cq_open", open_queue(e));
  STEP("fi_endpoint", e->domain->ops->endpoint(e->domain, e->info, &e->ep, NULL));
  struct fid *ep = &e->ep->fid;
  STEP("fi_ep_bind", ep->ops->bind(ep, &e->av->fid, 0));
  STEP("fi_ep_bind", ep->ops->bind(ep, &e->cq->fid, FI_SEND | FI_RECV));
  STEP("fi_enable", ep->ops->control(ep, FI_ENABLE, NULL));
  e->name_size = sizeof e->name;
  STEP("fi_getname", e->ep->cm->getname(ep, e->name, &e->name_size));
  return 0;
}

int ofi_open(struct ofi_endpoint *e, const struct fi_info *info, const char **step) {
  *step = "fi_dupinfo";
  if (!(e->info = fi.dupinfo(info))) return -ENOMEM;
  struct sigaction saved[COVETED];
  save_handlers(saved);
  int rc = open_objects(e, step);
  restore_handlers(saved);
  return rc;
}

// A provider that binds regions to the endpoint refuses to close it before them.
void ofi_disable(struct ofi_endpoint *e) {
  if (close_object(e->ep) != -EBUSY) e->ep = NULL;
}

void ofi_close(struct ofi_endpoint *e) {
  close_object(e->ep);
  close_object(e->cq);
  close_object(e->av);
  close_object(e->domain);
  close_object(e->fabric);
  fi.freeinfo(e->info);
}

int ofi_insert(struct ofi_endpoint *e, const void *name, uint64_t *address) {
  int count = e->av->ops->insert(e->av, name, 1, address, 0, NULL);
  return count == 1 ? 0 : count < 0 ? count : -EADDRNOTAVAIL;
}

int ofi_register(struct ofi_endpoint *e, uintptr_t data, size_t size, uint64_t access, uint64_t key, struct fid_mr **mr) {
  int rc = e->domain->mr->reg(&e->domain->fid, (void *)data, size, access, 0, key, 0, mr, NULL);
  if (rc != 0 || !(e->info->domain_attr->mr_mode & FI_MR_ENDPOINT)) return rc;
  struct fid *fid = &(*mr)->fid;
  if ((rc = fid->ops->bind(fid, &e->ep->fid, 0)) != 0 || (rc = fid->ops->control(fid, FI_ENABLE, NULL)) != 0) close_object(fid);
  return rc;
}

void ofi_deregister(struct fid_mr *mr) { close_object(mr); }

int ofi_trywait(struct ofi_endpoint *e) {
  struct fid *cq = &e->cq->fid;
  return e->fabric->ops->trywait(e->fabric, &cq, 1);
}

// ofi_poll returns how many completions it has stored. One that failed comes alone.
int ofi_poll(uintptr_t endpoint) {
  struct ofi_endpoint *e = (void *)endpoint;
  e->error = 0;
  ssize_t n = e->cq->ops->read(e->cq, e->completions, OFI_BATCH);
  if (n == -FI_EAVAIL) {
    struct {
      struct fi_cq_err_entry entry;
      uint64_t later_fields[4];
    } failed = {0};
    if ((n = e->cq->ops->readerr(e->cq, &failed.entry, 0)) > 0) {
      e->completions[0] = (struct fi_cq_msg_entry){.op_context = failed.entry.op_context};
      e->error = failed.entry.err ? failed.entry.err : EIO;
    }
  }
  return n == -EAGAIN || n == -EINTR ? 0 : n;
}

#define EP ((struct fid_ep *)ep)

int ofi_inject(uintptr_t ep, uintptr_t data, size_t size, uint64_t to) { return EP->msg->inject(EP, (void *)data, size, to); }

int ofi_send(uintptr_t ep, uintptr_t data, size_t size, uintptr_t desc, uint64_t to, uintptr_t context) {
  return EP->msg->send(EP, (void *)data, size, (void *)desc, to, (void *)context);
}

int ofi_receive(uintptr_t ep, uintptr_t data, size_t size, uintptr_t desc, uintptr_t context) {
  return EP->msg->recv(EP, (void *)data, size, (void *)desc, FI_ADDR_UNSPEC, (void *)context);
}

int ofi_read(uintptr_t ep, uintptr_t data, size_t size, uintptr_t desc, uint64_t from, uint64_t address, uint64_t key, uintptr_t context) {
  return EP->rma->read(EP, (void *)data, size, (void *)desc, from, address, key, (void *)context);
}
