package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

const cacheLine = 64

// An isa is a family of vector registers.
type isa struct {
	name    string
	spec    reg.Spec
	bytes   int // in a register
	vectors int // in a row of a whole tile
}

var (
	avx512 = isa{"avx512", reg.S512, 64, 4}
	avx2   = isa{"avx2", reg.S256, 32, 2}
	avx    = isa{"avx", reg.S128, 16, 0}
)

func (s isa) register(i int) reg.Register {
	return reg.Vector.Lookup(reg.Index(i), s.spec)
}

// x86 emits functions for one instruction set and element type.
type x86 struct {
	*build.Context
	*port
	isa
	e element
}

func amd64() (*port, error) {
	ctx, p := build.NewContext(), new(port)
	for _, e := range elements {
		for _, s := range []isa{avx512, avx2} {
			g := x86{ctx, p, s, e}
			g.tiles(false)
			g.tiles(true)
			g.panelCopy()
			g.transposer()
		}
		x86{ctx, p, avx, e}.transposer()
	}

	ctx.Function("signature")
	ctx.Attributes(attr.NOSPLIT)
	ctx.SignatureExpr("func() uint32")
	ctx.MOVL(operand.U32(1), reg.EAX)
	ctx.XORL(reg.ECX, reg.ECX)
	ctx.CPUID()
	ctx.Store(reg.EAX, ctx.ReturnIndex(0))
	ctx.RET()
	p.declare("// signature returns the family and model of the processor, as CPUID packs them.\nfunc signature() uint32\n")

	// AVX2 takes its masks from a window that slides over ones, then zeros.
	ctx.StaticGlobal(maskTable)
	ctx.DataAttributes(attr.RODATA | attr.NOPTR)
	for i := range 8 {
		ctx.AppendDatum(operand.I64(i/4 - 1))
	}

	file, err := ctx.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	text, err := printer.NewGoAsm(printer.Config{}).Print(file)
	_, p.assembly, _ = bytes.Cut(text, []byte("\n\n")) // drop avo's header for ours
	return p, err
}

// function starts a function and returns its name.
func (g x86) function(suffix, signature string) string {
	name := g.name + g.e.tag + suffix
	g.Function(name)
	g.Attributes(attr.NOSPLIT)
	g.SignatureExpr("func" + signature)
	g.declare("//go:noescape\nfunc %s%s\n", name, signature)
	return name
}

func (g x86) ret() {
	g.VZEROUPPER()
	g.RET()
}

func (g x86) param(name string) reg.Register {
	return g.Load(g.Param(name), g.GP64())
}

// stride loads a parameter that counts elements, and converts it to bytes.
func (g x86) stride(name string) reg.Register {
	r := g.param(name)
	g.SHLQ(pick(g.e, operand.U8(3), operand.U8(2)), r)
	return r
}

// lea returns a new register that holds base + scale·index.
func (g x86) lea(base, index reg.Register, scale int) reg.Register {
	r := g.GP64()
	g.LEAQ(indexed(base, index, scale), r)
	return r
}

func at(base reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: base, Disp: offset}
}

func indexed(base, index reg.Register, scale int) operand.Mem {
	if scale == 0 {
		return at(base, 0)
	}
	return operand.Mem{Base: base, Index: index, Scale: uint8(scale)}
}

// tiles emits a kernel for every shape of tile, and the tables that list them.
func (g x86) tiles(transposed bool) {
	var whole, narrow []string
	for rows := 1; rows <= tileRows; rows++ {
		whole = append(whole, g.tile(rows, g.vectors, false, transposed))
		var names []string
		for vectors := 1; vectors <= g.vectors; vectors++ {
			names = append(names, g.tile(rows, vectors, true, transposed))
		}
		narrow = append(narrow, fmt.Sprintf("{%s},\n", strings.Join(names, ", ")))
	}
	prefix := g.name + g.e.tag
	if transposed {
		prefix += "Transposed"
	}
	g.declare("var %sWhole = []Tile[%s]{%s}\n", prefix, g.e.name, strings.Join(whole, ", "))
	g.declare("var %sNarrow = [][]Tile[%s]{\n%s}\n", prefix, g.e.name, strings.Join(narrow, ""))
}
