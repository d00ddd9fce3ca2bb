package boot

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFastAdapter(t *testing.T) {
	port := func(name, state string) fstest.MapFS {
		return fstest.MapFS{"infiniband/" + name + "/ports/1/state": {Data: []byte(state)}}
	}
	for _, c := range []struct {
		classes fstest.MapFS
		want    string
	}{
		{port("mlx5_0", "4: ACTIVE\n"), "mlx5_0"},
		{port("mlx5_0", "1: DOWN\n"), ""},
		{port("rxe0", "4: ACTIVE\n"), ""},
		{fstest.MapFS{"cxi/cxi0/dev": {}}, "cxi0"},
		{fstest.MapFS{}, ""},
	} {
		if got := fastAdapter(c.classes); got != c.want {
			t.Errorf("%v: got %q, want %q", c.classes, got, c.want)
		}
	}
}

func TestBuildWithoutLibfabricRefusesIt(t *testing.T) {
	t.Setenv(envTransport, " OFI ")
	if _, err := Join(t.Context(), Options{}); !errors.Is(err, errNoFabric) {
		t.Errorf("got %v", err)
	}
}

func TestLibfabricReplacesSharedMemoryOnlyOnOneMachine(t *testing.T) {
	a, err := ownCard(&settings{fabric: true})
	if err != nil {
		t.Fatal(err)
	}
	a.Shares = true
	elsewhere, other := a, a
	elsewhere.Machine, other.Fabric = []byte("another"), false
	if newLayout([]card{a, a}, "").sharesMemory(0, 1) || !newLayout([]card{a, a, elsewhere}, "").sharesMemory(0, 1) {
		t.Error("the wrong pairs share memory")
	}
	if refusal := newLayout([]card{a, other}, "").Refusal; !strings.Contains(refusal, "rank 1") {
		t.Errorf("ranks that disagree get %q", refusal)
	}
}
