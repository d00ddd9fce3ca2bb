package main

import (
	"bytes"
	"fmt"
	"strings"
)

// neonVectors is the width of a tile. Its sums are V0 to V23, a row of B is V24
// to V27, and elements of A take turns in V28 to V31.
const neonVectors = 4

// neon emits arm64 functions for one element type, as text: avo knows only x86.
type neon struct {
	*port
	text *bytes.Buffer
	e    element
}

func arm64() *port {
	p, text := new(port), bytes.NewBufferString("#include \"textflag.h\"\n")
	for _, e := range elements {
		g := neon{p, text, e}
		var names []string
		for rows := 1; rows <= tileRows; rows++ {
			names = append(names, g.tile(rows))
		}
		g.declare("var neon%sWhole = []Tile[%s]{%s}\n", e.tag, e.name, strings.Join(names, ", "))
		g.panelCopy()
		g.transposer()
	}
	p.assembly = text.Bytes()
	return p
}

func (g neon) function(suffix, signature string, argumentBytes int) string {
	name := "neon" + g.e.tag + suffix
	g.declare("//go:noescape\nfunc %s%s\n", name, signature)
	fmt.Fprintf(g.text, "\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $0-%[3]d\n", name, signature, argumentBytes)
	return name
}

func (g neon) op(format string, args ...any) { fmt.Fprintf(g.text, "\t"+format+"\n", args...) }

func (g neon) label(name string) { fmt.Fprintf(g.text, "\n%s:\n", name) }

// params loads the first parameters into R0 and up. Those whose names start
// with "ld" are strides, and are converted to bytes.
func (g neon) params(names ...string) {
	for i, name := range names {
		g.op("MOVD %s+%d(FP), R%d", name, 8*i, i)
		if strings.HasPrefix(name, "ld") {
			g.op("LSL $%d, R%d", pick(g.e, 3, 2), i)
		}
	}
}

// byLane encodes an instruction whose last operand is lane 0 of a register,
// a form that Go's assembler lacks.
func (g neon) byLane(mnemonic string, dst, vector, scalar int) {
	opcode := map[string]int{"fmla": 0x4f801000, "fmul": 0x4f809000}[mnemonic]
	word := opcode | pick(g.e, 1<<22, 0) | scalar<<16 | vector<<5 | dst
	g.op("WORD $%#x // %s v%d.%s, v%d.%[4]s, v%[6]d.%s[0]",
		word, mnemonic, dst, pick(g.e, "2d", "4s"), vector, scalar, pick(g.e, "d", "s"))
}

// row names the registers of one row of a tile.
func row(first int) string {
	return fmt.Sprintf("[V%d.B16, V%d.B16, V%d.B16, V%d.B16]", first, first+1, first+2, first+3)
}

func (g neon) tile(rows int) string {
	name := g.function(fmt.Sprintf("Whole%d", rows), tileSignature(g.e), 72+2*g.e.size)
	move := pick(g.e, "FMOVD", "FMOVS")
	g.params("a", "b", "c", "ahead", "lda", "ldb", "ldc", "k")
	g.op("MOVD R0, R8") // R8 and up are the rows of A
	g.op("MOVD R2, R0")
	for i := range rows {
		if i > 0 {
			g.op("ADD R4, R%d, R%d", 7+i, 8+i)
		}
		g.op("PRFM (R0), PSTL2KEEP")
		g.op("PRFM 56(R0), PSTL2KEEP")
		g.op("ADD R6, R0")
	}
	for i := range rows * neonVectors {
		g.op("VMOVI $0, V%d.B16", i)
	}

	g.label("step")
	g.op("VLD1.P (R1)(R5), %s", row(24))
	g.op("PRFM (R3), PLDL2KEEP")
	g.op("ADD $%d, R3", g.e.size)
	for i := range rows {
		g.op("%s.P %d(R%d), F%d", move, g.e.size, 8+i, 28+i%4)
		for v := range neonVectors {
			g.byLane("fmla", i*neonVectors+v, 24+v, 28+i%4)
		}
	}
	g.op("SUBS $1, R7")
	g.op("BNE step")

	g.op("%s alpha+72(FP), F28", move)
	g.op("%s beta+%d(FP), F29", move, 72+g.e.size)
	for i := range rows * neonVectors {
		g.byLane("fmul", i, i, 28)
	}
	g.op("%s $(0.0), F29", pick(g.e, "FCMPD", "FCMPS"))
	g.op("BEQ store")
	g.op("MOVD R2, R0")
	for i := range rows {
		g.op("VLD1.P (R0)(R6), %s", row(24))
		for v := range neonVectors {
			g.byLane("fmla", i*neonVectors+v, 24+v, 29)
		}
	}
	g.label("store")
	for i := range rows {
		g.op("VST1.P %s, (R2)(R6)", row(i*neonVectors))
	}
	g.op("RET")
	return name
}

func (g neon) panelCopy() {
	g.function("CopyPanels", fmt.Sprintf("(dst, src *%s, ld, rows, panels int)", g.e.name), 40)
	g.params("dst", "src", "ld", "rows", "panels")
	g.op("LSL $6, R3, R5") // bytes in a panel
	g.label("row")
	g.op("MOVD R0, R6")
	g.op("MOVD R1, R7")
	g.op("MOVD R4, R8")
	g.label("panel")
	g.op("VLD1.P 64(R7), %s", row(0))
	g.op("VST1.P %s, (R6)(R5)", row(0))
	g.op("SUBS $1, R8")
	g.op("BNE panel")
	g.op("ADD $64, R0")
	g.op("ADD R2, R1")
	g.op("SUBS $1, R3")
	g.op("BNE row")
	g.op("RET")
}

func (g neon) transposer() {
	g.function("Transpose", fmt.Sprintf("(dst, src *%s, ldd, lds, cols int)", g.e.name), 40)
	g.params("dst", "src", "ldd", "lds", "cols")
	side := 16 / g.e.size
	g.label("square")
	g.op("MOVD R1, R5")
	for i := range side {
		g.op("VLD1.P (R5)(R3), [V%d.B16]", i)
	}
	pairs := [][2]int{{0, 1}}
	if g.e == float32s {
		g.op("VZIP1 V1.S4, V0.S4, V4.S4")
		g.op("VZIP1 V3.S4, V2.S4, V5.S4")
		g.op("VZIP2 V1.S4, V0.S4, V6.S4")
		g.op("VZIP2 V3.S4, V2.S4, V7.S4")
		pairs = [][2]int{{4, 5}, {6, 7}}
	}
	for _, pair := range pairs {
		for half := 1; half <= 2; half++ {
			g.op("VZIP%d V%d.D2, V%d.D2, V8.D2", half, pair[1], pair[0])
			g.op("VST1.P [V8.B16], (R0)(R2)")
		}
	}
	g.op("ADD $16, R1")
	g.op("SUBS $%d, R4", side)
	g.op("BGT square")
	g.op("RET")
}
