package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// panelCopy emits a kernel.PanelCopy. It reads the source row by row, which is
// the order that memory delivers fastest.
func (g x86) panelCopy() {
	g.function("CopyPanels", fmt.Sprintf("(dst, src *%s, ld, rows, panels int)", g.e.name))
	dst, src, ld, rows := g.param("dst"), g.param("src"), g.stride("ld"), g.param("rows")
	rowBytes := g.vectors * g.bytes
	panelBytes, from, to := g.GP64(), g.GP64(), g.GP64()
	g.IMUL3Q(operand.U32(rowBytes), rows, panelBytes)

	g.Label("row")
	g.MOVQ(src, from)
	g.MOVQ(dst, to)
	panels := g.param("panels")
	g.Label("panel")
	for offset := 0; offset < rowBytes; offset += cacheLine {
		g.PREFETCHT0(indexed(from, ld, 4).Offset(offset))
	}
	for v := range g.vectors {
		g.VMOVUPS(at(from, v*g.bytes), g.register(v))
	}
	for v := range g.vectors {
		g.VMOVUPS(g.register(v), at(to, v*g.bytes))
	}
	g.ADDQ(operand.U32(rowBytes), from)
	g.ADDQ(panelBytes, to)
	g.DECQ(panels)
	g.JNZ(operand.LabelRef("panel"))
	g.ADDQ(ld, src)
	g.ADDQ(operand.U32(rowBytes), dst)
	g.DECQ(rows)
	g.JNZ(operand.LabelRef("row"))
	g.ret()
}

// transposer emits a kernel.Transposer's function. Loads fill each 16-byte lane
// of a register from a different row, so only shuffles within lanes remain.
func (g x86) transposer() {
	g.function("Transpose", fmt.Sprintf("(dst, src *%s, ldd, lds, cols int)", g.e.name))
	dst, ldd, lds, cols := g.param("dst"), g.stride("ldd"), g.stride("lds"), g.param("cols")
	side := 16 / g.e.size // of the square that a lane takes part in
	lds3 := g.lea(lds, lds, 2)
	lanes := []reg.Register{g.param("src")}
	for len(lanes) < g.bytes/16 {
		lanes = append(lanes, g.lea(lanes[len(lanes)-1], lds, side))
	}

	g.Label("square")
	r := g.register
	for lane, src := range lanes {
		for row := range side {
			from := indexed(src, lds, row)
			if row == 3 {
				from = indexed(src, lds3, 1)
			}
			switch {
			case lane == 0:
				g.VMOVUPS(from, avx.register(row))
			case g.isa == avx512:
				g.VINSERTF32X4(operand.U8(lane), from, r(row), r(row))
			default:
				g.VINSERTF128(operand.U8(lane), from, r(row), r(row))
			}
		}
		g.ADDQ(operand.U8(16), src)
	}
	pairs := [][2]int{{0, 1}}
	if g.e == float32s {
		g.VUNPCKLPS(r(1), r(0), r(4))
		g.VUNPCKLPS(r(3), r(2), r(5))
		g.VUNPCKHPS(r(1), r(0), r(6))
		g.VUNPCKHPS(r(3), r(2), r(7))
		pairs = [][2]int{{4, 5}, {6, 7}}
	}
	for _, pair := range pairs {
		g.VUNPCKLPD(r(pair[1]), r(pair[0]), r(8))
		g.VUNPCKHPD(r(pair[1]), r(pair[0]), r(9))
		g.VMOVUPS(r(8), at(dst, 0))
		g.VMOVUPS(r(9), indexed(dst, ldd, 1))
		g.LEAQ(indexed(dst, ldd, 2), dst)
	}
	g.SUBQ(operand.U8(side), cols)
	g.JG(operand.LabelRef("square"))
	g.ret()
}
