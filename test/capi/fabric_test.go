package capi

import (
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

func TestLibfabricIsLoadedOnRequest(t *testing.T) {
	testkit.NeedLibfabric(t)
	job := under(t, "-n 2", debianMPICH.build(t, "mpicc", source("examples/c/pi.c")))
	with := func(settings ...string) []string { return append(append([]string{"env"}, settings...), job...) }
	expect(t, succeed(t, "", with("GOMPI_TRANSPORT=ofi", "FI_PROVIDER=tcp")...), piOnTwo)
	fails(t, with("GOMPI_TRANSPORT=ofi", "FI_PROVIDER=none"), "FI_PROVIDER=none names no provider")
}
