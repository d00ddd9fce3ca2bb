package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	maskTable = "masks"
	unroll    = 4
)

// An x86Tile is a kernel being emitted. Its sums stay in registers while each
// step adds the product of a column of A and a row of B.
type x86Tile struct {
	x86
	rows, width int  // the width is in vectors
	masked      bool // the last vector of a row may be partial
	transposed  bool // A is stored by columns

	a             []reg.Register // rows 0 and 3; the others are indexed from these
	b, c          reg.Register
	lda, ldb, ldc reg.Register
	mask          reg.Register
}

func (t *x86Tile) sum(row, v int) reg.Register { return t.register(row*t.width + v) }

// spare returns a register above the sums. Those from t.vectors up are not used for B.
func (t *x86Tile) spare(i int) reg.Register { return t.register(tileRows*t.vectors + i) }

func (g x86) tile(rows, width int, masked, transposed bool) string {
	suffix := fmt.Sprintf("Whole%d", rows)
	if masked {
		suffix = fmt.Sprintf("Narrow%dx%d", rows, width)
	}
	if transposed {
		suffix = "Transposed" + suffix
	}
	name := g.function(suffix, tileSignature(g.e))
	t := &x86Tile{x86: g, rows: rows, width: width, masked: masked, transposed: transposed}
	if masked {
		t.loadMask()
	}
	t.a, t.b, t.c = []reg.Register{g.param("a")}, g.param("b"), g.param("c")
	t.lda, t.ldb, t.ldc = g.stride("lda"), g.stride("ldb"), g.stride("ldc")
	if rows > 3 && !transposed {
		t.a = append(t.a, g.lea(g.lea(t.a[0], t.lda, 2), t.lda, 1))
	}
	for i := range rows * width {
		g.VXORPS(g.register(i), g.register(i), g.register(i))
	}

	k := g.param("k")
	if rows == tileRows && !transposed || !masked { // other shapes occur only in a corner of C, or in small products
		t.unrolledLoop(k)
	}
	g.TESTQ(k, k)
	g.JZ(operand.LabelRef("update"))
	g.Label("single")
	t.step(0)
	t.advance(1)
	g.DECQ(k)
	g.JNZ(operand.LabelRef("single"))

	g.Label("update")
	t.update()
	return name
}

// loadMask selects the lanes of the last vector that lie within cols.
func (t *x86Tile) loadMask() {
	cols := t.param("cols")
	before := (t.width - 1) * t.bytes / t.e.size
	if t.isa == avx512 {
		bits := t.GP64()
		t.SUBQ(operand.U8(before), cols)
		t.MOVQ(operand.I32(-1), bits)
		t.BZHIQ(cols, bits, bits)
		t.mask = reg.K1
		t.KMOVW(bits.As32(), t.mask)
		return
	}
	table := t.GP64()
	t.LEAQ(operand.NewDataAddr(operand.NewStaticSymbol(maskTable), 0), table)
	t.NEGQ(cols)
	t.mask = t.spare(t.vectors + 1)
	t.VMOVUPS(indexed(table, cols, t.e.size).Offset(t.width*t.bytes), t.mask)
}

// unrolledLoop takes steps while at least unroll remain. It spreads the
// prefetches of C over its first rounds, a row in each, because a burst of
// them would stall the loads of B.
func (t *x86Tile) unrolledLoop(k reg.Register) {
	ahead, row, lastRow := t.param("ahead"), t.param("c"), t.GP64()
	t.IMUL3Q(operand.U8(t.rows-1), t.ldc, lastRow)
	t.ADDQ(t.c, lastRow)
	t.SUBQ(operand.U8(unroll), k)
	t.JL(operand.LabelRef("rest"))

	t.Label("unrolled")
	for i := range unroll {
		t.step(i)
	}
	for offset := 0; offset < t.width*t.bytes; offset += cacheLine {
		t.PREFETCHT0(at(row, offset))
	}
	t.PREFETCHT0(at(row, t.width*t.bytes-1))
	t.ADDQ(t.ldc, row)
	t.CMPQ(row, lastRow)
	t.CMOVQHI(lastRow, row)
	t.PREFETCHT1(at(ahead, 0))
	t.ADDQ(operand.U8(unroll*t.e.size), ahead)
	t.advance(unroll)
	t.SUBQ(operand.U8(unroll), k)
	t.JGE(operand.LabelRef("unrolled"))

	t.Label("rest")
	t.ADDQ(operand.U8(unroll), k)
}

// step multiplies the given column of A by the next row of B. The hardware
// prefetches B better than instructions do.
func (t *x86Tile) step(column int) {
	for v := range t.width {
		t.load(at(t.b, v*t.bytes), v, t.spare(v))
	}
	t.ADDQ(t.ldb, t.b)
	factor := t.spare(t.vectors)
	for row := range t.rows {
		if t.transposed {
			t.broadcast(at(t.a[0], row*t.e.size), factor)
		} else {
			t.broadcast(indexed(t.a[row/3], t.lda, row%3).Offset(column*t.e.size), factor)
		}
		for v := range t.width {
			t.multiplyAdd(t.spare(v), factor, t.sum(row, v))
		}
	}
	if t.transposed {
		t.ADDQ(t.lda, t.a[0])
	}
}

func (t *x86Tile) advance(columns int) {
	if t.transposed { // each step has moved on
		return
	}
	for _, a := range t.a {
		t.ADDQ(operand.U8(columns*t.e.size), a)
	}
}

// update sets C to alpha·sums + beta·C, and does not read C if beta is zero.
func (t *x86Tile) update() {
	factor, old := t.spare(0), t.spare(1)
	t.broadcast(t.scalar("alpha"), factor)
	for i := range t.rows * t.width {
		pick(t.e, t.VMULPD, t.VMULPS)(factor, t.register(i), t.register(i))
	}

	// All loads come before any store: rows of C that are a multiple of 4 KiB
	// apart would otherwise seem to depend on each other.
	bits, row := t.GP64(), t.param("c")
	pick(t.e, t.MOVQ, t.MOVL)(t.scalar("beta"), pick[operand.Op](t.e, bits, bits.As32()))
	pick(t.e, t.SHLQ, t.SHLL)(operand.U8(1), pick[operand.Op](t.e, bits, bits.As32())) // drop the sign
	t.JZ(operand.LabelRef("store"))
	t.broadcast(t.scalar("beta"), factor)
	t.eachVector(row, func(m operand.Mem, v int, sum reg.Register) {
		t.load(m, v, old)
		t.multiplyAdd(old, factor, sum)
	})
	t.Label("store")
	if t.masked && t.isa == avx2 {
		t.storeInParts()
	} else {
		t.eachVector(t.c, t.store)
	}
	t.ret()
}

// storeInParts writes the last vector of each row as 32, 16, 8 and 4 bytes, as far as
// each is needed. On AMD's processors a masked store takes longer than all of those.
func (t *x86Tile) storeInParts() {
	last := t.width - 1
	t.eachVector(t.param("c"), func(m operand.Mem, v int, sum reg.Register) {
		if v < last {
			t.VMOVUPS(sum, m)
		}
	})
	left := t.param("cols")
	t.SUBQ(operand.U8(last*t.bytes/t.e.size), left)
	for bytes := t.bytes; bytes >= t.e.size; bytes /= 2 {
		skip, row := fmt.Sprint("stored", bytes), t.GP64()
		t.TESTQ(operand.U32(bytes/t.e.size), left)
		t.JZ(operand.LabelRef(skip))
		t.MOVQ(t.c, row)
		for i := range t.rows {
			to, whole, half := at(row, last*t.bytes), t.sum(i, last), avx.register(i*t.width+last)
			switch bytes {
			case 32:
				t.VMOVUPS(whole, to)
			case 16:
				t.VMOVUPS(half, to)
				t.VEXTRACTF128(operand.U8(1), whole, half)
			case 8:
				t.VMOVSD(half, to)
				t.VUNPCKHPD(half, half, half)
			default:
				t.VMOVSS(half, to)
			}
			t.ADDQ(t.ldc, row)
		}
		t.ADDQ(operand.U8(bytes), t.c)
		t.Label(skip)
	}
}

// eachVector visits the tile of C that starts at c, which it advances.
func (t *x86Tile) eachVector(c reg.Register, visit func(m operand.Mem, v int, sum reg.Register)) {
	for row := range t.rows {
		if row > 0 {
			t.ADDQ(t.ldc, c)
		}
		for v := range t.width {
			visit(at(c, v*t.bytes), v, t.sum(row, v))
		}
	}
}

func (t *x86Tile) scalar(name string) operand.Mem {
	param, err := t.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return param.Addr
}

func (t *x86Tile) broadcast(from, to operand.Op) {
	pick(t.e, t.VBROADCASTSD, t.VBROADCASTSS)(from, to)
}

func (t *x86Tile) multiplyAdd(x, y, sum operand.Op) {
	pick(t.e, t.VFMADD231PD, t.VFMADD231PS)(x, y, sum)
}

// load reads vector v of a row.
func (t *x86Tile) load(from operand.Mem, v int, to reg.Register) {
	switch {
	case !t.masked || v < t.width-1:
		t.VMOVUPS(from, to)
	case t.isa == avx512:
		pick(t.e, t.VMOVUPD_Z, t.VMOVUPS_Z)(from, t.mask, to)
	default:
		t.VMASKMOVPS(from, t.mask, to)
	}
}

// store writes vector v of a row.
func (t *x86Tile) store(to operand.Mem, v int, from reg.Register) {
	if !t.masked || v < t.width-1 {
		t.VMOVUPS(from, to)
	} else {
		pick(t.e, t.VMOVUPD, t.VMOVUPS)(from, t.mask, to)
	}
}
