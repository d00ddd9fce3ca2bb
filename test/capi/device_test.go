package capi

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/gompirun/gompi/test/gpukit"
)

func TestDevicePointers(t *testing.T) {
	program, log := mpich5.build(t, "mpicc", source("test/capi/testdata/device.c"), "-I"+gpukit.Headers(t), "-ldl"), filepath.Join(t.TempDir(), "calls")
	env := gpukit.StandIn{Devices: 2, Hidden: true, Log: log}.Env(t)
	expect(t, succeed(t, "", slices.Concat([]string{"env"}, env, under(t, twoFacets, program))...), "device memory is right")
	if calls := gpukit.Count(t, log); calls.Imports != 2 {
		t.Errorf("%d messages went straight between devices, want one in each facet", calls.Imports)
	}
}
