// Package testkit holds what the project's end-to-end tests share.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Full reports whether to run the whole matrix (make test-full) rather than a sample.
func Full() bool { return os.Getenv("GOMPI_TEST") == "full" }

// Missing skips a test that lacks something, or fails it in CI, where everything is installed.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must provide %s", what)
	}
	t.Skipf("needs %s", what)
}

// NeedRoot guards a test that makes namespaces.
func NeedRoot(t testing.TB) {
	t.Helper()
	if os.Geteuid() != 0 {
		Missing(t, "root, to make network namespaces")
	}
}

// NeedProgram returns the path of a program on PATH, which the named Debian package provides.
func NeedProgram(t testing.TB, name, debianPackage string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" (Debian package "+debianPackage+")")
	}
	return path
}

// NeedLibfabric guards a test that loads the system's libfabric.
func NeedLibfabric(t testing.TB) {
	t.Helper()
	if found, _ := filepath.Glob("/usr/lib*/*/libfabric.so.1"); len(found) == 0 {
		Missing(t, "libfabric (Debian package libfabric1)")
	}
}

// NeedPeer returns the prefix of a conda-forge environment that .ci/install makes.
func NeedPeer(t testing.TB, name string) string {
	t.Helper()
	peers := os.Getenv("GOMPI_PEERS")
	if peers == "" {
		peers = "/opt/gompi-peers"
	}
	prefix := filepath.Join(peers, name)
	if _, err := os.Stat(prefix); err != nil {
		Missing(t, prefix+" (run .ci/install)")
	}
	return prefix
}

// Root returns the top of the checkout. It searches from the working directory, so it holds under -trimpath too.
func Root() string { return root }

var root = findRoot()

func findRoot() string {
	dir, _ := os.Getwd() // without one, the builds that use Root fail and say so
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "test", "testkit")); err == nil {
			break
		}
	}
	return dir
}

// Build compiles a main package, named from the top of the checkout, and returns
// the program's path. env, such as "GOARCH=arm64", is added to the build's environment.
func Build(t testing.TB, pkg string, env ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), filepath.Base(pkg))
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, pkg)
	build.Dir = Root()
	build.Env = append(append(os.Environ(), "CGO_ENABLED=0"), env...)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", pkg, err, out)
	}
	return program
}
