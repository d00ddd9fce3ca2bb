package conformance

import (
	"slices"

	"github.com/gompirun/gompi/mpi"
)

// ranksIn lists g's members by their ranks in c.
func ranksIn(c *mpi.Comm, g mpi.Group) []int {
	return get(g.Translate(c.Group(), tabulate(g.Size(), func(i int) int { return i })...))
}

func ranksWhere(c *mpi.Comm, keep func(rank int) bool) []int {
	return slices.DeleteFunc(tabulate(c.Size(), func(i int) int { return i }), func(rank int) bool { return !keep(rank) })
}

// holds checks sub's members, both by its group and by who answers on it, and frees it.
func holds(c, sub *mpi.Comm, ranks []int) {
	equal(ranksIn(c, sub.Group()), ranks)
	equal(get(mpi.AllgatherValue(sub, c.Rank())), ranks)
	must(sub.Free())
}

// thirds joins every third rank, side 0, to the rest.
func thirds(c *mpi.Comm) (inter *mpi.Comm, ownSide int) {
	ownSide = min(c.Rank()%3, 1)
	half := get(c.Split(ownSide, 0))
	inter = get(half.CreateIntercomm(0, c, 1-ownSide, 5))
	must(half.Free())
	return inter, ownSide
}

var communicatorRules = []rule{
	{"group/the algebra keeps the standard's order", 5, func(c *mpi.Comm) {
		all := c.Group()
		a, b := get(all.Incl(3, 0, 2)), get(all.Incl(2, 4, 3))
		equal(ranksIn(c, a.Union(b)), []int{3, 0, 2, 4})
		equal(ranksIn(c, a.Intersection(b)), []int{3, 2})
		equal(ranksIn(c, a.Difference(b)), []int{0})
		equal(ranksIn(c, get(a.Excl(1))), []int{3, 2})
		equal(ranksIn(c, mpi.Group{}.Union(a)), []int{3, 0, 2})
		equal(get(a.Translate(b, 0, 1, mpi.ProcNull)), []int{2, mpi.Undefined, mpi.ProcNull})
		equal(a.Rank(), get(all.Translate(a, c.Rank()))[0])
		equal([]mpi.Similarity{a.Compare(a.Union(a)), a.Compare(get(all.Incl(0, 2, 3))), a.Compare(b), a.Difference(a).Compare(mpi.Group{})},
			[]mpi.Similarity{mpi.Ident, mpi.Similar, mpi.Unequal, mpi.Ident})
		fails(errorOf(all.Incl(1, 1)), mpi.ErrRank)
		fails(errorOf(a.Excl(3)), mpi.ErrRank)
	}},
	{"communicator/Split orders by key, then by rank", 1, func(c *mpi.Comm) {
		want := ranksWhere(c, func(rank int) bool { return rank%2 == c.Rank()%2 })
		holds(c, get(c.Split(c.Rank()%2, 7)), want)
		slices.Reverse(want)
		holds(c, get(c.Split(c.Rank()%2<<40, -c.Rank())), want)
		if c.Rank() == 0 {
			equal(get(c.Split(mpi.Undefined, 0)), nil)
		} else {
			holds(c, get(c.Split(0, 0)), ranksWhere(c, func(rank int) bool { return rank > 0 }))
		}
	}},
	{"communicator/splits by host and facet follow the places", 1, func(c *mpi.Comm) {
		places, own := c.Group().Places(), c.World().Place()
		equal(get(mpi.BcastGob(c, own, c.Size()-1)), places[c.Size()-1])
		equal(places[c.Rank()], own)
		facet, host := get(c.SplitByFacet(0)), get(c.SplitByHost(0))
		equal([]int{facet.Rank(), host.Rank()}, []int{own.Rank, own.LocalRank})
		holds(c, facet, ranksWhere(c, func(rank int) bool { return places[rank].Facet == own.Facet }))
		holds(c, host, ranksWhere(c, func(rank int) bool { return places[rank].Facet == own.Facet && places[rank].Host == own.Host }))
	}},
	{"communicator/Create takes disjoint groups", 3, func(c *mpi.Comm) {
		want := []int{2, 0}
		if c.Rank() == 1 {
			want = []int{1}
		}
		if sub := get(c.Create(get(c.Group().Incl(want...)))); c.Rank() < 3 {
			holds(c, sub, want)
		} else {
			equal(sub, nil)
		}
	}},
	{"communicator/CreateGroup involves only the members", 3, func(c *mpi.Comm) {
		members := []int{c.Size() - 1, 0}
		g := get(c.Group().Incl(members...))
		barrier := c.Ibarrier()
		if g.Rank() != mpi.Undefined {
			holds(c, get(c.CreateGroup(g, 0)), members)
		}
		get(barrier.Wait())
		equal(get(c.CreateGroup(mpi.Group{}, 0)), nil)
		fails(errorOf(c.World().Self().CreateGroup(g, 0)), mpi.ErrGroup)
	}},
	{"communicator/CreateGroup notices different groups", 3, func(c *mpi.Comm) {
		if c.Rank() < 3 {
			fails(errorOf(c.CreateGroup(get(c.Group().Incl(0, 1+c.Rank()%2, 2-c.Rank()%2)), 0)), mpi.ErrNotSame)
		}
	}},
	{"communicator/Idup waits for nobody, and several may be under way", 2, func(c *mpi.Comm) {
		if c.Rank() == 1 {
			get(c.Recv(nothing, 0, 0))
		}
		first, made := c.Idup()
		second, alsoMade := c.Idup()
		if c.Rank() == 0 {
			must(c.Send(nothing, 1, 0))
		}
		must(mpi.WaitAll(alsoMade, made))
		everyone := ranksWhere(c, func(int) bool { return true })
		holds(c, second, everyone)
		holds(c, first, everyone)
	}},
	{"communicator/Compare and Free", 2, func(c *mpi.Comm) {
		twin, reversed := get(c.Dup()), get(c.Split(0, -c.Rank()))
		equal([]mpi.Similarity{c.Compare(c.Idle()), c.Compare(twin), c.Compare(reversed), c.Compare(c.World().Self())},
			[]mpi.Similarity{mpi.Ident, mpi.Congruent, mpi.Similar, mpi.Unequal})
		must(reversed.Free())
		must(twin.Free())
		fails(twin.Free(), mpi.ErrComm)
		fails(twin.Send(nothing, 0, 0), mpi.ErrComm)
		fails(twin.Barrier(), mpi.ErrComm)
		fails(errorOf(twin.Ibarrier().Wait()), mpi.ErrComm)
		fails(c.World().Free(), mpi.ErrComm)
	}},
	{"intercomm/messages address the remote group", 2, func(c *mpi.Comm) {
		inter, ownSide := thirds(c)
		remote := ranksWhere(c, func(rank int) bool { return min(rank%3, 1) != ownSide })
		equal(ranksIn(c, inter.RemoteGroup()), remote)
		sends := tabulate(inter.RemoteSize(), func(dest int) mpi.Request { return inter.Isend(mpi.Slice([]int{c.Rank()}), dest, 0) })
		for range remote {
			var sender int
			status := get(inter.Recv(mpi.Value(&sender), mpi.AnySource, 0))
			equal(sender, remote[status.Source])
		}
		must(mpi.WaitAll(sends...))
		fails(inter.Scan(nothing, nothing, mpi.Sum), mpi.ErrComm)
		expect(!get(inter.Agree(c.Rank() > 0)), "one voted false")
		must(inter.Free())
	}},
	{"collective/on an intercommunicator a random program agrees with the model", 2, func(c *mpi.Comm) {
		inter, ownSide := thirds(c)
		randomCollectives(inter, ownSide, uint64(c.Size()), 0, 2, 300)
		must(inter.Free())
	}},
	{"intercomm/Merge, Dup, Split and Create", 2, func(c *mpi.Comm) {
		inter, ownSide := thirds(c)
		few, many := ranksWhere(c, func(rank int) bool { return rank%3 == 0 }), ranksWhere(c, func(rank int) bool { return rank%3 != 0 })
		twin := get(inter.Dup())
		equal(twin.Compare(inter), mpi.Congruent)
		holds(c, get(twin.Merge(ownSide == 0)), slices.Concat(many, few))
		holds(c, get(twin.Merge(ownSide == 1)), slices.Concat(few, many))

		if pair, i := get(inter.Split(inter.Rank(), 0)), inter.Rank(); i < inter.RemoteSize() {
			holds(c, get(pair.Merge(ownSide == 1)), []int{few[i], many[i]})
		} else {
			equal(pair, nil)
		}
		if leaders := get(inter.Create(get(inter.Group().Incl(0)))); inter.Rank() == 0 {
			holds(c, get(leaders.Merge(ownSide == 1)), []int{0, 1})
		} else {
			equal(leaders, nil)
		}
		fails(errorOf(c.Merge(false)), mpi.ErrComm)
	}},
	{"port/facets lie end to end and meet in pairs", 1, func(c *mpi.Comm) {
		w := c.World()
		all := get(w.Port("all"))
		equal(all.At(all.Facet(), w.Place().Rank), all.Rank())
		equal(all.At(all.FacetCount(), 0), mpi.Undefined)
		mentions(fails(errorOf(w.Port("nowhere")), mpi.ErrPort), "nowhere", "all")
		fails(errorOf(all.Intercomm(all.Facet())), mpi.ErrArg)
		for other := range all.FacetCount() {
			if other != all.Facet() {
				inter := get(all.Intercomm(other))
				equal(get(mpi.AllgatherValue(inter, all.Rank())), tabulate(all.FacetSize(other), func(rank int) int { return all.At(other, rank) }))
				must(inter.Free())
			}
		}
	}},
	{"cart/a grid shifts and slices", 5, func(c *mpi.Comm) {
		fails(errorOf(c.Cart([]int{c.Size(), 2}, nil)), mpi.ErrTopology)
		fails(errorOf(c.Cart([]int{0}, nil)), mpi.ErrDims)
		columns := c.Size() / 2
		grid := get(c.Cart([]int{2, columns}, []bool{false, true}))
		defer func() { must(grid.Free()) }()
		if c.Rank() >= 2*columns {
			equal(grid, nil)
			return
		}
		row, column := c.Rank()/columns, c.Rank()%columns
		equal(grid.Coords(grid.Rank()), []int{row, column})
		equal(grid.At(row, column-3*columns), c.Rank())
		up, down := grid.Shift(0, 1)
		equal([]int{up, down}, [][]int{{mpi.ProcNull, c.Rank() + columns}, {column, mpi.ProcNull}}[row])
		source, dest := grid.Shift(1, -1)
		v := c.Rank()
		get(grid.Sendrecv(mpi.Value(&v), dest, 0, mpi.Value(&v), source, 0))
		equal(v, row*columns+(column+1)%columns)

		twin := get(grid.Dup())
		line := get(twin.Sub(false, true))
		must(twin.Free())
		equal(line.Dims(), []int{columns})
		equal(line.Periodic(), []bool{true})
		holds(c, line.Comm, tabulate(columns, func(i int) int { return row*columns + i }))
		holds(c, get(grid.Sub(true, false)).Comm, []int{column, columns + column})
	}},
}
