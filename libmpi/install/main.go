// Command install builds gompi's C library, with its headers and compiler wrappers, into a directory.
// It needs Go and a C compiler, which $CC may name, but no other MPI.
//
//	go run github.com/gompirun/gompi/libmpi/install@latest ~/go/lib/gompi
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/gompirun/gompi/libmpi/internal/gen"
)

const module = "github.com/gompirun/gompi"

type build struct {
	source, scratch, target string
	table                   *gen.Table
	arch, version           string
	strip, profile          bool
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("libmpi: ")
	var b build
	flag.StringVar(&b.arch, "arch", "", "the `GOARCH` to build for, with a cross compiler in $CC")
	flag.StringVar(&b.version, "version", "", "what MPI_Get_library_version reports")
	flag.BoolVar(&b.strip, "strip", false, "leave out symbols")
	flag.BoolVar(&b.profile, "profile", false, "build a library that records the profile for later builds")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("name one directory to build the library into")
	}
	if err := b.run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func (b *build) run(target string) (err error) {
	if b.target, err = filepath.Abs(target); err != nil {
		return err
	}
	if b.table, err = gen.Load(); err != nil {
		return err
	}
	if err := b.findSource(); err != nil {
		return err
	}
	if err := os.MkdirAll(b.target, 0o755); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "libmpi"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	shims := make(chan error)
	go func() { shims <- b.shims() }()
	return errors.Join(b.core(), <-shims, b.toolchain())
}

// findSource uses the module that this command came from, or else the checkout around the working directory.
func (b *build) findSource() error {
	query := []string{"list", "-m", "-json", module}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		query = []string{"mod", "download", "-json", module + "@" + info.Main.Version}
		b.version = cmp.Or(b.version, info.Main.Version)
	}
	command := exec.Command("go", query...)
	command.Stderr = os.Stderr
	var found struct{ Dir string }
	out, err := command.Output()
	if err = cmp.Or(err, json.Unmarshal(out, &found)); err != nil {
		return fmt.Errorf("finding gompi's source: %w", err)
	}
	b.source = filepath.Join(found.Dir, "libmpi")
	return nil
}

func (b *build) core() error {
	// Go preempts goroutines with a signal, which would reach the program's handlers. valgrind cannot read its DWARF.
	flags := "-w -X runtime.godebugDefault=asyncpreemptoff=1 -X " + module + "/libmpi/internal/abi.version=" + b.version
	if b.strip {
		flags += " -s"
	}
	// Go leaves a library that is up to date alone, and replaces any other with a new file. Its header is of no use.
	defer os.Remove(filepath.Join(b.target, "libgompi.h"))
	// A call passes through a dozen small functions, and the profile lets the compiler inline them.
	profile := "-pgo=calls.pgo"
	if b.profile {
		profile = "-tags=profile"
	}
	command := exec.Command("go", "build", "-buildmode=c-shared", profile, "-ldflags", flags, "-o", filepath.Join(b.target, "libgompi.so"), ".")
	command.Env = append(os.Environ(), "CGO_ENABLED=1", "GOARCH="+b.arch)
	return b.execute(command)
}

func (b *build) execute(command *exec.Cmd) error {
	command.Dir, command.Stdout, command.Stderr = b.source, os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(command.Args, " "), err)
	}
	return nil
}

// write leaves a file that has the content alone, and otherwise makes a new one, since a shell may be reading the old.
func (b *build) write(name string, content []byte, mode os.FileMode) error {
	path := filepath.Join(b.target, name)
	if old, _ := os.ReadFile(path); bytes.Equal(old, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	_ = os.Remove(path) // if it must go and cannot, the write says so
	return os.WriteFile(path, content, mode)
}

func (b *build) link(name, to string) error {
	path := filepath.Join(b.target, name)
	if old, _ := os.Readlink(path); old == to {
		return nil
	}
	_ = os.Remove(path) // as above
	return os.Symlink(to, path)
}
