package hostmem

const canBypassCache = true

// copyPastCache writes to memory with non-temporal stores. dst is aligned, and both are whole cache lines.
//
//go:noescape
func copyPastCache(dst, src []byte)
