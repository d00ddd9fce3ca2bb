package kernel

import "unsafe"

// The portable tile is 2×4, because its sums and operands must fit the 15 or
// 16 floating-point registers of the poorer architectures.
const portableNR = 4

func portable[T Float]() *Kernel[T] {
	return &Kernel[T]{
		Name: "portable", MR: 2, NR: portableNR, KC: 256, NC: 96, MC: 1024,
		Whole:      []Tile[T]{portableOneRow[T], portableTwoRows[T]},
		CopyPanels: portableCopyPanels[T],
	}
}

func offset[T Float](p *T, elements int) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(p), elements*int(unsafe.Sizeof(*p))))
}

func tileRow[T Float](p *T, elements int) *[portableNR]T {
	return (*[portableNR]T)(unsafe.Pointer(offset(p, elements)))
}

func portableOneRow[T Float](a, b, c, _ *T, _, ldb, _, k, _ int, alpha, beta T) {
	var s0, s1, s2, s3 T
	for p, x := range unsafe.Slice(a, k) {
		row := tileRow(b, p*ldb)
		s0, s1, s2, s3 = s0+x*row[0], s1+x*row[1], s2+x*row[2], s3+x*row[3]
	}
	updateRow(tileRow(c, 0), [...]T{s0, s1, s2, s3}, alpha, beta)
}

func portableTwoRows[T Float](a, b, c, _ *T, lda, ldb, ldc, k, _ int, alpha, beta T) {
	var s0, s1, s2, s3, t0, t1, t2, t3 T
	second := unsafe.Slice(offset(a, lda), k)
	for p, x := range unsafe.Slice(a, k) {
		row, y := tileRow(b, p*ldb), second[p]
		s0, s1, s2, s3 = s0+x*row[0], s1+x*row[1], s2+x*row[2], s3+x*row[3]
		t0, t1, t2, t3 = t0+y*row[0], t1+y*row[1], t2+y*row[2], t3+y*row[3]
	}
	updateRow(tileRow(c, 0), [...]T{s0, s1, s2, s3}, alpha, beta)
	updateRow(tileRow(c, ldc), [...]T{t0, t1, t2, t3}, alpha, beta)
}

func updateRow[T Float](c *[portableNR]T, sums [portableNR]T, alpha, beta T) {
	for j, sum := range sums {
		if sum = T(alpha * sum); beta != 0 { //nolint:unconvert // It forbids fusing, so every tile rounds alike.
			sum += beta * c[j]
		}
		c[j] = sum
	}
}

func portableCopyPanels[T Float](dst, src *T, ld, rows, panels int) {
	for i := range rows {
		for panel := range panels {
			*tileRow(dst, (panel*rows+i)*portableNR) = *tileRow(src, i*ld+panel*portableNR)
		}
	}
}
