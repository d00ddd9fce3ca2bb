//go:build !amd64

package hostmem

const canBypassCache = false

func copyPastCache(dst, src []byte) { copy(dst, src) }
