package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gompirun/gompi/gpu/internal/driver"
)

// Module is the user's own kernels, loaded on a device until the device is closed.
type Module struct {
	device     *Device
	loaded     driver.Module
	parameters map[string][]parameter // of each kernel
}

// A parameter is the size of a kernel's parameter, and whether it is a float or, if raw, may be.
type parameter struct {
	bytes      int
	float, raw bool
}

// LoadPTX compiles PTX, as `nvcc -ptx` writes it, for the device.
func (d *Device) LoadPTX(ptx string) (*Module, error) {
	ptx = strings.TrimPrefix(ptx, "\ufeff")
	loaded, err := d.context.Load(ptx)
	if err != nil {
		return nil, d.failed("loading PTX", err)
	}
	return &Module{d, loaded, parseEntries(ptx)}, nil
}

var (
	ptxComment   = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	ptxEntry     = regexp.MustCompile(`\.entry\s+([\w$%]+)\s*(?:\(([^)]*)\))?`)
	ptxParameter = regexp.MustCompile(`\.([busf])(8|16|32|64)\b[^,\[]*(?:\[\s*(\d{1,6})\s*\])?`)
)

// parseEntries finds the parameters of each kernel. The driver would read whatever a launch lacks from stray memory.
func parseEntries(ptx string) map[string][]parameter {
	entries := map[string][]parameter{}
	for _, entry := range ptxEntry.FindAllStringSubmatch(ptxComment.ReplaceAllString(ptx, " "), -1) {
		entries[entry[1]] = nil
		for _, p := range ptxParameter.FindAllStringSubmatch(entry[2], -1) {
			bits, _ := strconv.Atoi(p[2])
			count, _ := strconv.Atoi(cmp.Or(p[3], "1"))
			entries[entry[1]] = append(entries[entry[1]], parameter{bits / 8 * count, p[1] == "f", p[1] == "b"})
		}
	}
	return entries
}

// Dim is a count of blocks or threads along three axes. A zero Y or Z means 1.
type Dim struct{ X, Y, Z int }

// Geometry is what CUDA C writes between <<< and >>>.
type Geometry struct {
	Blocks, Threads Dim
	SharedBytes     int // of dynamic shared memory, for each block
}

// Arg is an argument of a kernel: an [Array], which is passed as its pointer, or a [Scalar].
type Arg interface {
	argument(d *Device) (word uint64, shape parameter, err error)
}

func (a Array[T]) argument(d *Device) (uint64, parameter, error) {
	return uint64(a.address), parameter{bytes: 8}, a.check(d, "the array", 0)
}

type scalar struct {
	word  uint64
	shape parameter
}

func (s scalar) argument(*Device) (uint64, parameter, error) { return s.word, s.shape, nil }

// Scalar returns a number as an argument of a kernel. C's int is int32.
func Scalar[T Float | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64](x T) Arg {
	s := scalar{shape: parameter{bytes: sizeOf[T](), float: T(1)/2 != 0}}
	*(*T)(unsafe.Pointer(&s.word)) = x
	return s
}

// Launch queues a kernel, which must be declared extern "C" to be found by its plain name.
// The arguments must match its parameters in number, size and being floats.
func (m *Module) Launch(s *Stream, kernel string, g Geometry, args ...Arg) error {
	words, err := m.words(kernel, args)
	launch := driver.Launch{Kernel: kernel, Blocks: g.Blocks.axes(), Threads: g.Threads.axes(), SharedBytes: g.SharedBytes}
	switch {
	case err != nil:
	case s.device != m.device:
		err = errors.New("the stream belongs to another Device")
	case !g.Blocks.valid() || !g.Threads.valid() || uint(g.SharedBytes) > math.MaxInt32:
		err = fmt.Errorf("%+v has a count that is negative or too large", g)
	case g.Blocks.X > 0:
		err = m.loaded.Launch(s.queue, launch, words...)
	}
	return m.device.failed("launching "+kernel, err)
}

func (d Dim) axes() [3]int { return [3]int{d.X, cmp.Or(d.Y, 1), cmp.Or(d.Z, 1)} }

func (d Dim) valid() bool { return min(d.X, d.Y, d.Z) >= 0 && max(d.X, d.Y, d.Z) <= math.MaxInt32 }

func (m *Module) words(kernel string, args []Arg) ([]uint64, error) {
	parameters, found := m.parameters[kernel]
	if !found {
		return nil, errors.New(`the PTX has no such kernel; is it declared extern "C"?`)
	}
	if len(args) != len(parameters) {
		return nil, fmt.Errorf("it has %d parameters, and got %d arguments", len(parameters), len(args))
	}
	words := make([]uint64, len(args))
	for i, want := range parameters {
		word, got, err := args[i].argument(m.device)
		if err == nil && (got.bytes != want.bytes || got.float != want.float && !want.raw) {
			err = fmt.Errorf("the kernel takes %v, and got %v", want, got)
		}
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
		words[i] = word
	}
	return words, nil
}

func (p parameter) String() string {
	switch {
	case p.float:
		return fmt.Sprint("a float", 8*p.bytes)
	case p.raw:
		return fmt.Sprint(p.bytes, " bytes")
	}
	return fmt.Sprintf("an integer or pointer of %d bits", 8*p.bytes)
}
