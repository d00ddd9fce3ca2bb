//go:build cuda

package gpu

import (
	_ "embed"
	"errors"
	"testing"

	"github.com/gompirun/gompi/mpi"
)

//go:embed testdata/scale.ptx
var scalePTX string

func TestOwnKernelRunsBeforeTheSend(t *testing.T) {
	onRanks(t, 2, func(w *mpi.World, d *Device) error {
		if w.Rank() == 1 {
			a := mustUpload(d, make([]float64, 6)...)
			_, err := w.Recv(a.Buffer(), 0, 0)
			return errors.Join(err, holds("the kernel", a, 1.5, 3, 4.5, 6, 7.5, 9))
		}
		module, err := d.LoadPTX(scalePTX)
		if err != nil {
			return err
		}
		a, geometry := mustUpload[float64](d, 1, 2, 3, 4, 5, 6), Geometry{Blocks: Dim{X: 2}, Threads: Dim{X: 2, Y: 3}}
		return errors.Join(
			module.Launch(d.Stream(), "scale", geometry, a, Scalar[int32](2), Scalar[float32](1.5), Scalar[int32](3)),
			w.Send(a.Buffer(), 1, 0))
	})
}

func TestLaunchChecksItsArguments(t *testing.T) {
	d := open(t)
	_, err := d.LoadPTX("not PTX")
	wantError(t, err, "loading PTX")
	module, err := d.LoadPTX(scalePTX)
	check(t, err)
	a, one, g := toDevice(t, d, []float64{1}), Scalar[int32](1), Geometry{Blocks: Dim{X: 1}, Threads: Dim{X: 1}}
	wantError(t, module.Launch(d.Stream(), "shift", g), "no such kernel")
	wantError(t, module.Launch(d.Stream(), "scale", g, a), "4 parameters, and got 1")
	wantError(t, module.Launch(d.Stream(), "scale", g, a, one, Scalar(1.0), one), "argument 3: the kernel takes a float32, and got a float64")
	wantError(t, module.Launch(d.Stream(), "scale", g, a, one, one, one), "got an integer")
	wantError(t, module.Launch(d.Stream(), "scale", Geometry{Blocks: Dim{X: -1}}, a, one, Scalar[float32](1), one), "negative")
	check(t, a.Free())
	wantError(t, module.Launch(d.Stream(), "scale", g, a, one, Scalar[float32](1), one), "has been freed")
}

func TestWrapSharesMemoryAndDoesNotFreeIt(t *testing.T) {
	d := open(t)
	a := toDevice(t, d, []int32{1, 2, 3})
	tail, err := Wrap[int32](d, a.Pointer()+4, 2)
	check(t, err)
	check(t, errors.Join(tail.Clear(d.Stream()), tail.Free(), holds("clearing the tail", a, 1, 0, 0)))
	_, err = Wrap[int32](d, a.Pointer(), 1<<30)
	wantError(t, err, "the allocation ends")
	_, err = Wrap[int32](d, a.Pointer()+1, 1)
	wantError(t, err, "not a multiple of 4")
	_, err = Wrap[int32](d, 4096, 1)
	wantError(t, err, "not a pointer to device memory")
	if d.Stream().Handle() == 0 {
		t.Error("the stream has no handle")
	}
}
