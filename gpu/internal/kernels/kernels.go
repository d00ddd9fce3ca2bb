// Package kernels holds gompi's CUDA kernels: their source, and the PTX that
// `make ptx` compiles from it.
package kernels

import _ "embed"

// The launch geometry of the GEMM kernels, as in gemm.cuh and batch.cuh.
const (
	Threads   = 256
	Tile      = 128
	SmallTile = 32
)

// Image is the kernels compiled for one architecture.
type Image struct {
	// Major is the lowest compute capability that runs it.
	Major int
	PTX   string
	// DgemmShared and SgemmShared are the bytes of shared memory that a block needs.
	DgemmShared, SgemmShared int
}

var (
	//go:embed sm_90.ptx
	sm90 string
	//go:embed sm_80.ptx
	sm80 string
	//go:embed sm_70.ptx
	sm70 string
)

// For returns the best image for a device, given its compute capability and the
// shared memory that it allows a block.
func For(major, sharedMemory int) (Image, bool) {
	for _, image := range []Image{
		{Major: 9, PTX: sm90, DgemmShared: 160 << 10, SgemmShared: 60 << 10},
		{Major: 8, PTX: sm80, DgemmShared: 96 << 10, SgemmShared: 60 << 10},
		{Major: 7, PTX: sm70, DgemmShared: 48 << 10, SgemmShared: 60 << 10},
	} {
		if major >= image.Major && sharedMemory >= max(image.DgemmShared, image.SgemmShared) {
			return image, true
		}
	}
	return Image{}, false
}
