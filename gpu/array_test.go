//go:build cuda

package gpu

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"testing"
)

func TestRanksTakeDevicesInTurn(t *testing.T) {
	t.Log(open(t))
	all, err := Devices()
	check(t, err)
	for rank := range len(all) + 1 {
		d, err := ForRank(rank)
		check(t, err)
		if d.Info() != all[rank%len(all)] || d.Info().Name == "" || d.Info().Memory == 0 {
			t.Errorf("rank %d got %v of %v", rank, d, all)
		}
		check(t, d.Close())
	}
	_, err = Open(len(all))
	wantError(t, err, fmt.Sprint("this process sees ", len(all)))
	_, err = ForRank(-1)
	wantError(t, err, "negative")
}

func TestArrayRoundTrip(t *testing.T) {
	d := open(t)
	a, err := NewArray[int16](d, 7)
	check(t, err)
	check(t, a.Slice(2, 6).Upload([]int16{1, 2, 3}))
	wantEqual(t, "upload", toHost(t, a), []int16{0, 0, 1, 2, 3, 0, 0})
	check(t, a.Slice(5, 7).CopyFrom(d.Stream(), a.Slice(3, 5)))
	check(t, a.Slice(3, 4).Clear(d.Stream()))
	wantEqual(t, "copy and clear", toHost(t, a), []int16{0, 0, 1, 0, 3, 2, 3})

	empty := toDevice(t, d, []complex128{})
	check(t, errors.Join(empty.Clear(d.Stream()), empty.Download(nil), empty.Free(), Array[int8]{}.Upload(nil), Array[int8]{}.Free()))
}

func TestArrayMisuse(t *testing.T) {
	d := open(t)
	a, s := toDevice(t, d, make([]float32, 4)), d.Stream()
	wantError(t, a.Upload(make([]float32, 5)), "has 4 elements and needs 5")
	wantError(t, a.UploadAsync(s, make([]float32, 4)), "not pinned")
	wantError(t, a.CopyFrom(s, a.Slice(1, 3)), "overlap")
	wantError(t, Reduce(s, Sum, a.Slice(0, 3), a.Slice(1, 4)), "overlap")
	wantError(t, Reduce(s, Sum, a, a.Slice(1, 4)), "in has 4 elements and inout has 3")
	wantError(t, Reduce(s, 0, a, a), "operation 0")
	wantError(t, Array[float32]{}.Upload([]float32{1}), "NewArray")
	wantError(t, s.Close(), "closes with the device")
	_, err := NewArray[float64](d, -1)
	wantError(t, err, "-1 is not a possible length")
	_, err = NewArray[float64](d, d.Info().Memory)
	if wantError(t, err, " free"); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("got %v, want ErrOutOfMemory", err)
	}

	check(t, errors.Join(a.Slice(1, 2).Free(), a.Free()))
	wantError(t, a.Download(make([]float32, 1)), "has been freed")
	b := toDevice(t, d, []float32{1})
	check(t, d.Close())
	wantError(t, b.Upload([]float32{2}), "the device is closed")
	check(t, b.Free())
}

func TestStreamsRunInTheOrderAsked(t *testing.T) {
	d := open(t)
	producer, err := d.NewStream()
	check(t, err)
	consumer, err := d.NewStream()
	check(t, err)
	a, host := toDevice(t, d, make([]int32, 3)), pinnedCopy(t, d, []int32{1, 2, 3, 0, 0, 0})
	check(t, errors.Join(
		a.UploadAsync(producer, host[:3]), Reduce(producer, Sum, a, a),
		consumer.After(producer), a.DownloadAsync(consumer, host[3:]), consumer.Sync()))
	wantEqual(t, "doubled", host[3:], []int32{2, 4, 6})
	check(t, errors.Join(consumer.Close(), consumer.Close()))
	wantError(t, a.Clear(consumer), "the stream is closed")
}

func TestManyGoroutinesShareADevice(t *testing.T) {
	d := open(t)
	var group sync.WaitGroup
	for i := range int64(8) {
		group.Go(func() {
			a, err := NewArray[int64](d, 1)
			got := []int64{i}
			if err = errors.Join(err, a.Upload(got), Reduce(d.Stream(), Prod, a, a), a.Download(got), a.Free()); err != nil || got[0] != i*i {
				t.Errorf("%d squared is %d (%v)", i, got[0], err)
			}
		})
	}
	group.Wait()
}

func TestStagingIsReusedAndBounded(t *testing.T) {
	d := open(t)
	first, release, err := d.borrow(100_000)
	check(t, err)
	release()
	release()
	again, _, err := d.borrow(90_000)
	check(t, err)
	other, _, err := d.borrow(90_000)
	check(t, err)
	if &again[0] != &first[0] || &other[0] == &first[0] || len(again) != 90_000 {
		t.Error("want the released stage once, then a new one")
	}

	var cache pinnedMemory
	half := stage{host: make([]byte, mostIdleStaging/2)}
	if evicted := len(cache.keep(half)) + len(cache.keep(half)) + len(cache.keep(half)); evicted != 1 || cache.idleBytes != mostIdleStaging {
		t.Errorf("evicted %d stages and kept %d bytes", evicted, cache.idleBytes)
	}
}

func TestReduce(t *testing.T) {
	d := open(t)
	testReduce[int32](t, d, -7)
	testReduce[int64](t, d, math.MinInt64)
	testReduce[uint32](t, d, math.MaxUint32)
	testReduce[uint64](t, d, math.MaxUint64)
	testReduce(t, d, float32(math.NaN()))
	testReduce(t, d, math.NaN())
}

func testReduce[T int32 | int64 | uint32 | uint64 | float32 | float64](t *testing.T, d *Device, awkward T) {
	random := rand.New(rand.NewPCG(15, 16))
	for op, f := range map[Op]func(a, b T) T{
		Sum: func(a, b T) T { return a + b }, Prod: func(a, b T) T { return a * b },
		Max: func(a, b T) T { return max(a, b) }, Min: func(a, b T) T { return min(a, b) },
	} {
		const n = 2500
		in, inout, want := make([]T, n), make([]T, n+1), make([]T, n+1)
		for i := range n {
			pick := func() T { return []T{awkward, T(random.Int32()), T(random.IntN(9))}[random.IntN(3)] }
			in[i], inout[i] = pick(), pick()
			want[i] = f(in[i], inout[i])
		}
		out := toDevice(t, d, inout)
		check(t, Reduce(d.Stream(), op, toDevice(t, d, in), out.Slice(0, n)))
		wantEqual(t, fmt.Sprintf("operation %d on %T", op, awkward), toHost(t, out), want)
	}
}
