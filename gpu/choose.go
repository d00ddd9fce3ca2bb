package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/gpu/internal/driver"
	"github.com/gompirun/gompi/gpu/internal/kernels"
)

// multiplier is an implementation of GEMM: gompi's kernels or cuBLAS.
type multiplier = func(driver.Stream, driver.Gemm) error

const gemmVariable = "GOMPI_GPU_GEMM"

func gemmChoice() (string, error) {
	choice := cmp.Or(strings.ToLower(strings.TrimSpace(os.Getenv(gemmVariable))), "auto")
	if choice != "auto" && choice != "gompi" && choice != "cublas" {
		return "", fmt.Errorf("gpu: %s is %q: set it to auto, gompi or cublas", gemmVariable, os.Getenv(gemmVariable))
	}
	return choice, nil
}

func (d *Device) chosenGemm(double bool) (multiplier, error) {
	if double {
		return d.dgemm()
	}
	return d.sgemm()
}

// chooseGemm returns cuBLAS if it is asked for, or if it is installed and wins a short race.
func chooseGemm[T Float](d *Device, choice string) (multiplier, error) {
	if choice == "gompi" {
		return d.ownGemm, nil
	}
	cuBLAS, err := d.cuBLAS()
	switch {
	case err != nil && choice == "cublas":
		return nil, fmt.Errorf("%s=cublas: %w", gemmVariable, err)
	case errors.Is(err, driver.ErrNoCuBLAS):
		return d.ownGemm, nil
	case err != nil:
		d.forgoCuBLAS(err)
		return d.ownGemm, nil
	case choice == "cublas":
		return cuBLAS, nil
	}
	fastest, err := race[T](d, d.ownGemm, d.withFallback(cuBLAS))
	if errors.Is(err, ErrOutOfMemory) {
		return d.ownGemm, nil // they need no workspace
	}
	return fastest, err
}

// withFallback uses gompi's kernels from the first product that cuBLAS refuses.
func (d *Device) withFallback(cuBLAS multiplier) multiplier {
	var failed atomic.Bool
	return func(s driver.Stream, g driver.Gemm) error {
		if !failed.Load() {
			err := cuBLAS(s, g)
			if !errors.Is(err, driver.ErrCuBLAS) {
				return err
			}
			if !failed.Swap(true) {
				d.forgoCuBLAS(err)
			}
		}
		return d.ownGemm(s, g)
	}
}

func (d *Device) forgoCuBLAS(why error) {
	log.Printf("gpu: using gompi's kernels on %v: %v; set %s=gompi to leave cuBLAS alone", d, why, gemmVariable)
}

// race returns the implementation that is fastest at a product that fills the device.
func race[T Float](d *Device, entrants ...multiplier) (_ multiplier, err error) {
	m, n, k := kernels.Tile*d.multiprocessors, 4*kernels.Tile, 8*d.multiprocessors
	scratch, err := NewArray[T](d, m*k+k*n+m*n)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, scratch.Free()) }()
	g := driver.Gemm{
		Double: isDouble[T](), M: m, N: n, K: k, Alpha: 1,
		A: scratch.address, LDA: k,
		B: scratch.Slice(m*k, scratch.length).address, LDB: n,
		C: scratch.Slice(m*k+k*n, scratch.length).address, LDC: n,
	}
	fastest, best := entrants[0], time.Duration(math.MaxInt64)
	for range 4 { // the first round pays for loading code
		for _, gemm := range entrants {
			start := time.Now()
			if err := cmp.Or(gemm(d.stream.queue, g), d.stream.queue.Sync()); err != nil {
				return nil, err
			}
			if took := time.Since(start); took < best {
				fastest, best = gemm, took
			}
		}
	}
	return fastest, nil
}
