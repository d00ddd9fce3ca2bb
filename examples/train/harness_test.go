package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/testkit"
)

var bin string

func TestMain(m *testing.M) {
	var err error
	if bin, err = os.MkdirTemp("", "gompi-train"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	m.Run()
}

var build = sync.OnceValue(func() error {
	cmd := exec.Command("go", "build", "-o", bin+"/", "./cmd/gompirun", "./examples/train")
	cmd.Dir, cmd.Env = testkit.Root(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
})

func program(t testing.TB, name string) string {
	t.Helper()
	if err := build(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(bin, name)
}

// stripes makes noisy images whose class is the row that is brighter.
func stripes(n int, seed uint64) images {
	random := rand.New(rand.NewPCG(seed, 0))
	s := images{make([]byte, n*pixels), make([]byte, n)}
	for i := range s.pixels {
		s.pixels[i] = byte(random.IntN(150))
	}
	for i := range s.labels {
		s.labels[i] = byte(random.IntN(classes))
		for x := range 2 * side {
			s.pixels[i*pixels+2*side*int(s.labels[i])+x] += 100
		}
	}
	return s
}

func idx(items []byte, header ...uint32) []byte {
	b, _ := binary.Append(nil, binary.BigEndian, header)
	return append(b, items...)
}

func gzipped(b []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(b)
	w.Close()
	return out.Bytes()
}

func write(t testing.TB, path string, contents []byte) {
	t.Helper()
	if err := os.WriteFile(path, contents, 0o644); err != nil {
		t.Fatal(err)
	}
}

// writeStripes writes a data set of n training images, with a file in each of the forms that users have.
func writeStripes(t testing.TB, dir string, n int) string {
	training, test := stripes(n, 1), stripes(64, 2)
	write(t, filepath.Join(dir, "train-images-idx3-ubyte.gz"), gzipped(idx(training.pixels, 0x803, uint32(n), side, side)))
	write(t, filepath.Join(dir, "train-labels-idx1-ubyte"), idx(training.labels, 0x801, uint32(n)))
	write(t, filepath.Join(dir, "t10k-images.idx3-ubyte"), idx(test.pixels, 0x803, 64, side, side))
	write(t, filepath.Join(dir, "t10k-labels-idx1-ubyte.gz"), idx(test.labels, 0x801, 64)) // a browser unpacked it
	return dir
}

// command runs gompirun with the given flags, and train with -json and args.
func command(t testing.TB, launch string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	t.Cleanup(cancel)
	return exec.CommandContext(ctx, program(t, "gompirun"), append(append(strings.Fields(launch), program(t, "train"), "-json"), args...)...)
}

// succeed runs a command that prints one JSON object and nothing else on standard output.
func succeed(t testing.TB, cmd *exec.Cmd) (r result, progress string) {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &r)
	}
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, out, &stderr)
	}
	return r, stderr.String()
}

func needFashionMNIST(t testing.TB) {
	if _, err := os.Stat(debianData); err != nil {
		testkit.Missing(t, "Fashion-MNIST (Debian package dataset-fashion-mnist)")
	}
}
