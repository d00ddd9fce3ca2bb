// The part of libfabric's binary interface that this package uses, which is the same from 1.9 to 2.x.
// The library allocates these structures and only ever adds fields at their ends, so most are cut short.
// A test compares every name here with libfabric's own headers.
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define FI_MSG (1ULL << 1)
#define FI_RMA (1ULL << 2)
#define FI_READ (1ULL << 8)
#define FI_RECV (1ULL << 10)
#define FI_SEND (1ULL << 11)
#define FI_REMOTE_READ (1ULL << 12)
#define FI_REMOTE_COMM (1ULL << 52)
#define FI_CONTEXT2 (1ULL << 52)
#define FI_CONTEXT (1ULL << 59)
#define FI_ORDER_SAS (1ULL << 8)
#define FI_ADDR_UNSPEC ((uint64_t)-1)
#define FI_MR_LOCAL (1 << 2)
#define FI_MR_VIRT_ADDR (1 << 4)
#define FI_MR_ALLOCATED (1 << 5)
#define FI_MR_PROV_KEY (1 << 6)
#define FI_MR_ENDPOINT (1 << 9)
#define FI_SOCKADDR 1
#define FI_SOCKADDR_IN6 3
#define FI_EP_RDM 3
#define FI_THREAD_DOMAIN 3
#define FI_PROGRESS_MANUAL 2
#define FI_RM_ENABLED 2
#define FI_CQ_FORMAT_MSG 2
#define FI_WAIT_NONE 0
#define FI_WAIT_FD 3
#define FI_GETWAIT 5
#define FI_ENABLE 6
#define FI_EAVAIL 259

struct fi_tx_attr {
  uint64_t caps, mode, op_flags, msg_order, comp_order;
  size_t inject_size, size;
};
struct fi_rx_attr {
  uint64_t caps, mode, op_flags, msg_order, comp_order;
  size_t total_buffered_recv, size;
};
struct fi_ep_attr {
  int type;
  uint32_t protocol, protocol_version;
  size_t max_msg_size;
};
struct fi_domain_attr {
  void *domain;
  char *name;
  int threading, control_progress, data_progress, resource_mgmt, av_type, mr_mode;
  size_t mr_key_size;
};
struct fi_fabric_attr {
  void *fabric;
  char *name, *prov_name;
};
struct fi_info {
  struct fi_info *next;
  uint64_t caps, mode;
  uint32_t addr_format;
  size_t src_addrlen, dest_addrlen;
  void *src_addr, *dest_addr, *handle;
  struct fi_tx_attr *tx_attr;
  struct fi_rx_attr *rx_attr;
  struct fi_ep_attr *ep_attr;
  struct fi_domain_attr *domain_attr;
  struct fi_fabric_attr *fabric_attr;
};

// The caller allocates these, so they are whole.
struct fi_context2 {
  void *internal[8];
};
struct fi_av_attr {
  int type, rx_ctx_bits;
  size_t count, ep_per_node;
  const char *name;
  void *map_addr;
  uint64_t flags;
};
struct fi_cq_attr {
  size_t size;
  uint64_t flags;
  int format, wait_obj, signaling_vector, wait_cond;
  void *wait_set;
};
struct fi_cq_msg_entry {
  void *op_context;
  uint64_t flags;
  size_t len;
};
struct fi_cq_err_entry {
  void *op_context;
  uint64_t flags;
  size_t len;
  void *buf;
  uint64_t data, tag;
  size_t olen;
  int err, prov_errno;
  void *err_data;
  size_t err_data_size;
};

// Each object starts with a fid, and points to tables of its functions.
struct fid {
  size_t fclass;
  void *context;
  struct fi_ops *ops;
};
struct fid_fabric {
  struct fid fid;
  struct fi_ops_fabric *ops;
};
struct fid_domain {
  struct fid fid;
  struct fi_ops_domain *ops;
  struct fi_ops_mr *mr;
};
struct fid_av {
  struct fid fid;
  struct fi_ops_av *ops;
};
struct fid_cq {
  struct fid fid;
  struct fi_ops_cq *ops;
};
struct fid_ep {
  struct fid fid;
  void *ops;
  struct fi_ops_cm *cm;
  struct fi_ops_msg *msg;
  struct fi_ops_rma *rma;
};
struct fid_mr {
  struct fid fid;
  void *mem_desc;
  uint64_t key;
};

struct fi_ops {
  size_t size;
  int (*close)(struct fid *);
  int (*bind)(struct fid *, struct fid *, uint64_t flags);
  int (*control)(struct fid *, int command, void *);
};
struct fi_ops_fabric {
  size_t size;
  int (*domain)(struct fid_fabric *, struct fi_info *, struct fid_domain **, void *);
  void *passive_ep, *eq_open, *wait_open;
  int (*trywait)(struct fid_fabric *, struct fid **, int count);
};
struct fi_ops_domain {
  size_t size;
  int (*av_open)(struct fid_domain *, struct fi_av_attr *, struct fid_av **, void *);
  int (*cq_open)(struct fid_domain *, struct fi_cq_attr *, struct fid_cq **, void *);
  int (*endpoint)(struct fid_domain *, struct fi_info *, struct fid_ep **, void *);
};
struct fi_ops_mr {
  size_t size;
  int (*reg)(struct fid *, const void *, size_t, uint64_t access, uint64_t offset, uint64_t key, uint64_t flags, struct fid_mr **, void *);
};
struct fi_ops_av {
  size_t size;
  int (*insert)(struct fid_av *, const void *name, size_t count, uint64_t *address, uint64_t flags, void *);
};
struct fi_ops_cq {
  size_t size;
  ssize_t (*read)(struct fid_cq *, void *, size_t count);
  void *readfrom;
  ssize_t (*readerr)(struct fid_cq *, struct fi_cq_err_entry *, uint64_t flags);
};
struct fi_ops_cm {
  size_t size;
  void *setname;
  int (*getname)(struct fid *, void *, size_t *);
};
struct fi_ops_msg {
  size_t size;
  ssize_t (*recv)(struct fid_ep *, void *, size_t, void *desc, uint64_t from, void *context);
  void *recvv, *recvmsg;
  ssize_t (*send)(struct fid_ep *, const void *, size_t, void *desc, uint64_t to, void *context);
  void *sendv, *sendmsg;
  ssize_t (*inject)(struct fid_ep *, const void *, size_t, uint64_t to);
};
struct fi_ops_rma {
  size_t size;
  ssize_t (*read)(struct fid_ep *, void *, size_t, void *desc, uint64_t from, uint64_t address, uint64_t key, void *context);
};
