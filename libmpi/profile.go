//go:build linux && cgo && profile

package main

import (
	"log"
	"os"
	"runtime"
	"runtime/pprof"
)

// This build is for "make libmpi-profile". Rank 0 writes calls.pgo into its working directory.
func init() {
	if os.Getenv("PMI_RANK") != "0" {
		return
	}
	out, err := os.Create("calls.pgo")
	if err == nil {
		runtime.SetCPUProfileRate(1000) // StartCPUProfile complains, and keeps this rate
		err = pprof.StartCPUProfile(out)
	}
	if err != nil {
		log.Fatal(err)
	}
	atExit = pprof.StopCPUProfile
}
