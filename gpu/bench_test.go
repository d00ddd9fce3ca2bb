//go:build cuda

package gpu

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/mpi"
)

// noise is random data, on which a GPU draws more power and runs slower than on zeros.
func noise[T Float](n int) []T {
	s := make([]T, n)
	period := min(n, 1<<20+1)
	for i := range period {
		s[i] = T(2*rand.Float64() - 1)
	}
	for done := period; done < n; {
		done += copy(s[done:], s[:done])
	}
	return s
}

// eachGemm runs a benchmark with gompi's kernels and with cuBLAS.
func eachGemm(b *testing.B, name string, run func(*testing.B, *Device)) {
	for _, choice := range []string{"gompi", "cublas"} {
		b.Run(name+"/"+choice, func(b *testing.B) {
			b.Setenv(gemmVariable, choice)
			d := open(b)
			if _, err := d.dgemm(); err != nil {
				b.Skip(err)
			}
			run(b, d)
		})
	}
}

func measure(b *testing.B, unit string, amount float64, once func() error) {
	check(b, once())
	for b.Loop() {
		check(b, once())
	}
	b.ReportMetric(amount*float64(b.N)/b.Elapsed().Seconds(), unit)
}

func teraflop(n int) float64 { return 2e-12 * float64(n) * float64(n) * float64(n) }

func BenchmarkGemm(b *testing.B) {
	for _, n := range []int{2048, 8192, 16384} {
		benchmarkGemm[float64](b, n, blas.NoTrans, blas.NoTrans)
		benchmarkGemm[float32](b, n, blas.NoTrans, blas.NoTrans)
	}
	for _, ops := range [][2]blas.Transpose{{blas.NoTrans, blas.Trans}, {blas.Trans, blas.NoTrans}, {blas.Trans, blas.Trans}} {
		benchmarkGemm[float64](b, 8192, ops[0], ops[1])
		benchmarkGemm[float32](b, 8192, ops[0], ops[1])
	}
}

func benchmarkGemm[T Float](b *testing.B, n int, tA, tB blas.Transpose) {
	eachGemm(b, fmt.Sprintf("%T/%c%c/n=%d", T(0), tA, tB, n), func(b *testing.B, d *Device) {
		data := noise[T](n * n)
		x, y, z := toDevice(b, d, data), toDevice(b, d, data), toDevice(b, d, data)
		measure(b, "TFLOP/s", teraflop(n), func() error {
			check(b, Gemm(d.Stream(), tA, tB, n, n, n, 1, x, n, y, n, 0, z, n))
			return d.Stream().Sync()
		})
	})
}

func BenchmarkHostGemm(b *testing.B) {
	const n = 16384
	x, y, z := noise[float64](n*n), noise[float64](n*n), noise[float64](n*n)
	for _, memory := range []string{"ordinary", "pinned"} {
		eachGemm(b, fmt.Sprintf("float64/n=%d/%s", n, memory), func(b *testing.B, d *Device) {
			x, y, z := x, y, z
			if memory == "pinned" {
				x, y, z = pinnedCopy(b, d, x), pinnedCopy(b, d, y), pinnedCopy(b, d, z)
			}
			measure(b, "TFLOP/s", teraflop(n), func() error { return HostGemm(d, blas.NoTrans, blas.NoTrans, n, n, n, 1, x, n, y, n, 0, z, n) })
		})
	}
}

// BenchmarkSend sends between two goroutine ranks that share the device, and between host slices for comparison.
func BenchmarkSend(b *testing.B) {
	for _, bytes := range []int{8, 1 << 20, 256 << 20} {
		for _, memory := range []string{"device", "host"} {
			b.Run(fmt.Sprintf("%dB/%s", bytes, memory), func(b *testing.B) {
				onRanks(b, 2, func(w *mpi.World, d *Device) error {
					host := make([]byte, bytes)
					buffer := mpi.Slice(host)
					if memory == "device" {
						buffer = mustUpload(d, host...).Buffer()
					}
					return timeSends(b, w, buffer)
				})
			})
		}
	}
}

func timeSends(b *testing.B, w *mpi.World, buffer mpi.Buffer) (err error) {
	for i := -1; i < b.N && err == nil; i++ { // the first round pins memory
		if w.Rank() == 1 {
			_, err = w.Recv(buffer, 0, 0)
		} else {
			if i == 0 {
				b.SetBytes(int64(buffer.Size()))
				b.ResetTimer()
				defer b.StopTimer()
			}
			err = w.Send(buffer, 1, 0)
		}
		err = errors.Join(err, w.Barrier())
	}
	return err
}

func BenchmarkMemory(b *testing.B) {
	const n, gigabytes = 1 << 27, 8 << 27 / 1e9
	d, ordinary := open(b), noise[float64](n)
	x, y, pinned := toDevice(b, d, ordinary), toDevice(b, d, ordinary), pinnedCopy(b, d, ordinary)
	for name, host := range map[string][]float64{"ordinary": ordinary, "pinned": pinned} {
		b.Run("upload/"+name, func(b *testing.B) { measure(b, "GB/s", gigabytes, func() error { return x.Upload(host) }) })
		b.Run("download/"+name, func(b *testing.B) { measure(b, "GB/s", gigabytes, func() error { return x.Download(host) }) })
	}
	b.Run("reduce", func(b *testing.B) {
		measure(b, "GB/s", 3*gigabytes, func() error {
			check(b, Reduce(d.Stream(), Sum, x, y))
			return d.Stream().Sync()
		})
	})
}
