package datatype

import (
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

// The tests of this package and of reduce hold wire bytes and a checksum, so passing elsewhere means agreeing.
func TestOtherArchitectures(t *testing.T) {
	if runtime.GOARCH != "amd64" || !testkit.Full() {
		t.Skip("runs from amd64, in make test-full")
	}
	for arch, emulator := range map[string]string{"s390x": "qemu-s390x-static", "arm64": "qemu-aarch64-static"} {
		t.Run(arch, func(t *testing.T) {
			test := exec.CommandContext(t.Context(), "go", "test", "-exec", testkit.NeedProgram(t, emulator, "qemu-user-static"), ".", "../reduce")
			test.Env = append(os.Environ(), "GOARCH="+arch, "CGO_ENABLED=0")
			if out, err := test.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}
