package supervisor

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// evictAll judges paths in order, each knowing of those before it and of the next `ahead`.
func evictAll(paths []brokenPath, ahead int, hosts string) (evicted []int) {
	standingOf := func(rank int) standing {
		return standing{out: slices.Contains(evicted, rank), evicted: slices.Contains(evicted, rank)}
	}
	for i, path := range paths {
		if !standingOf(path[0]).out && !standingOf(path[1]).out {
			victim, _ := chooseVictim(path, paths[:min(i+1+ahead, len(paths))], strings.Split(hosts, ""), standingOf)
			evicted = append(evicted, victim)
		}
	}
	slices.Sort(evicted)
	return evicted
}

func TestWhoIsEvicted(t *testing.T) {
	for name, c := range map[string]struct {
		paths []brokenPath
		ahead int
		hosts string
		want  []int
	}{
		"one pair":                        {[]brokenPath{{1, 2}}, 0, "aaa", []int{2}},
		"one rank cut off from many":      {[]brokenPath{{0, 1}, {0, 2}, {0, 3}}, 9, "abbb", []int{0}},
		"the same, found out one by one":  {[]brokenPath{{0, 1}, {0, 2}, {0, 3}, {0, 4}}, 0, "aaaaa", []int{0, 1}},
		"one host cut off from the other": {[]brokenPath{{0, 3}, {1, 3}, {2, 4}}, 9, "aaabc", []int{0, 1, 2}},
	} {
		if got := evictAll(c.paths, c.ahead, c.hosts); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestASilentHostLoses(t *testing.T) {
	path := brokenPath{0, 1}
	if victim, _ := chooseVictim(path, []brokenPath{path}, []string{"a", "b"}, func(rank int) standing { return standing{silent: rank == 0} }); victim != 0 {
		t.Errorf("rank %d was evicted", victim)
	}
}

func TestOnlyTheRankThatIsCutOffFromManyIsEvicted(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		hosts := make([]byte, 3+random.IntN(10))
		for i := range hosts {
			hosts[i] = byte('a' + random.IntN(4))
		}
		order := random.Perm(len(hosts))
		var paths []brokenPath
		for _, other := range order[1 : 3+random.IntN(len(hosts)-2)] {
			paths = append(paths, brokenPath{min(order[0], other), max(order[0], other)})
		}
		if got := evictAll(paths, len(paths), string(hosts)); !slices.Equal(got, order[:1]) {
			t.Fatalf("with %v on %s, ranks %v were evicted", paths, hosts, got)
		}
	}
}
