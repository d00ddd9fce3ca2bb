package layout

import "slices"

// A Table says which rows and columns of one matrix each rank owns.
type Table []Region

// Table deals a rows×cols matrix in square blocks.
func (p *Partition) Table(rows, cols, block int) Table {
	t := make(Table, len(p.weights))
	t.fill(&p.root, Cut(rows, block), Cut(cols, block), true)
	return t
}

func (t Table) fill(n *node, rows, cols []Run, byCols bool) {
	switch {
	case len(rows) == 0 || len(cols) == 0:
	case n.children == nil:
		t[n.rank] = Region{join(rows), join(cols)}
	case byCols:
		for i, hand := range n.deal(cols) {
			t.fill(&n.children[i], rows, hand, false)
		}
	default:
		for i, hand := range n.deal(rows) {
			t.fill(&n.children[i], hand, cols, true)
		}
	}
}

// T returns the table of the transposed matrix.
func (t Table) T() Table {
	transposed := make(Table, len(t))
	for rank, region := range t {
		transposed[rank] = region.T()
	}
	return transposed
}

// Slice returns the table of a sub-matrix.
func (t Table) Slice(rows, cols Run) Table {
	sliced := make(Table, len(t))
	for rank, region := range t {
		if part := region.Within(rows, cols); part.Len() > 0 {
			sliced[rank] = Region{part.Rows.from(rows.Start), part.Cols.from(cols.Start)}
		}
	}
	return sliced
}

// Equal reports whether each rank owns the same elements in both tables.
func (t Table) Equal(other Table) bool {
	return slices.EqualFunc(t, other, func(a, b Region) bool {
		return slices.Equal(a.Rows.runs, b.Rows.runs) && slices.Equal(a.Cols.runs, b.Cols.runs)
	})
}

// Cut divides the indexes below n into runs of the given length. The last may be shorter.
func Cut(n, length int) (runs []Run) {
	for start := 0; start < n; start += length {
		runs = append(runs, Run{start, start + min(length, n-start)})
	}
	return runs
}

func join(runs []Run) (s Set) {
	for _, r := range runs {
		s.Add(r)
	}
	return s
}

const (
	smallestBlock = 32
	// A smaller block must shorten the slowest rank's work by this factor, to repay its copying.
	worthwhileGain = 1.03
)

// Block returns largest, halved as often as it takes to share an m×n product evenly.
func (p *Partition) Block(m, n, largest int) int {
	// Larger matrices are shared evenly by any block, and their tables take long to fill.
	m, n = min(m, largest<<10), min(n, largest<<10)
	best, least := largest, p.longestWork(m, n, largest)
	for block := largest / 2; block >= smallestBlock; block /= 2 {
		if work := p.longestWork(m, n, block); work*worthwhileGain < least {
			best, least = block, work
		}
	}
	return best
}

func (p *Partition) longestWork(m, n, block int) (longest float64) {
	for rank, region := range p.Table(m, n, block) {
		longest = max(longest, float64(region.Len())/p.weights[rank])
	}
	return longest
}
