package gemm_test

import (
	"fmt"

	"github.com/gompirun/gompi/gpu"
	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/gemm"
)

func ExampleRegister() {
	var device *gpu.Device
	multiply := gemm.Register[float32]("multiply", func() *gpu.Device { return device })
	driver := func(t *tasks.Task) error {
		a := gemm.Matrix[float32]{Rows: 2, Cols: 2, Data: []float32{1, 2, 3, 4}}
		c, err := multiply.Submit(t, gemm.Product[float32]{A: a, B: a}, tasks.On(tasks.GPU())).Get()
		fmt.Println(c.Data)
		return err
	}
	mpi.Main(func(w *mpi.World) (err error) {
		device, err = gpu.ForRank(w.Place().LocalRank)
		return tasks.Run(w, driver, tasks.WithGPU(err == nil))
	}, mpi.WithSurvival())
}
