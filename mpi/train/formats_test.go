package train

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestCompressionErrorIsBounded(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		values := make([]float32, random.IntN(3*blockLength))
		magnitude := math.Pow(10, float64(random.IntN(75)-40))
		for i := range values {
			values[i] = float32(magnitude * random.NormFloat64() * float64(random.IntN(3)))
		}
		for c, bound := range map[Compression]float64{None: 0, Float16: 1.0 / 2048, BFloat16: 1.0 / 256, Int8: 1.001 / 254} {
			p, got := c.newPacket(len(values)), make([]float32, len(values))
			p.encode(values)
			p.decode(got)
			var limit float64
			for i, want := range values {
				if i%blockLength == 0 {
					limit = bound * float64(peak(block(values, i/blockLength)))
				}
				if !(math.Abs(float64(got[i]-want)) <= limit) {
					t.Fatalf("%v turned %v into %v", c, want, got[i])
				}
			}
		}
	}
}

func TestCompressionKeepsOverflowsVisible(t *testing.T) {
	for c := None; c <= Int8; c++ {
		for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
			p, values := c.newPacket(2), []float32{1, float32(bad)}
			p.encode(values)
			p.decode(values)
			if v := float64(values[1]); !math.IsNaN(v) && !math.IsInf(v, 0) {
				t.Errorf("%v turned %v into %v", c, bad, v)
			}
		}
	}
}

func TestCompressionNames(t *testing.T) {
	for text, want := range map[string]Compression{"none": None, " Float16": Float16, "FP16": Float16, "bf16": BFloat16, "bfloat16": BFloat16, "int8\r": Int8} {
		if got := Compression(-1); got.UnmarshalText([]byte(text)) != nil || got != want {
			t.Errorf("%q gave %v", text, got)
		}
	}
	if err := new(Compression).UnmarshalText([]byte("int4")); err == nil {
		t.Error("int4 was accepted")
	}
}

func fixture(t testing.TB) []byte {
	b, err := os.ReadFile("testdata/version1.checkpoint")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestEveryCutOrFlipIsRefused(t *testing.T) {
	whole := fixture(t)
	if c, err := decodeCheckpoint(whole); err != nil || !slices.Equal(c.encode(), whole) {
		t.Fatal("the fixture does not survive a round trip:", err)
	}
	for i := range whole {
		if _, err := decodeCheckpoint(whole[:i]); err == nil || !strings.Contains(err.Error(), "cut off") {
			t.Fatalf("the first %d bytes gave %v", i, err)
		}
		whole[i] ^= 0x10
		if _, err := decodeCheckpoint(whole); err == nil {
			t.Fatalf("a change of byte %d went unnoticed", i)
		}
		whole[i] ^= 0x10
	}
}

// FuzzCheckpoint supplies a good header and checksum, to reach the sections.
func FuzzCheckpoint(f *testing.F) {
	whole := fixture(f)
	f.Add(whole[headerSize : len(whole)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		b := append(binary.LittleEndian.AppendUint64(slices.Clone(whole[:headerSize-8]), uint64(headerSize+len(body)+crc32.Size)), body...)
		c, err := decodeCheckpoint(binary.LittleEndian.AppendUint32(b, crc32.Checksum(b, castagnoli)))
		if err != nil {
			return
		}
		if again, err := decodeCheckpoint(c.encode()); err != nil || !slices.Equal(again.encode(), c.encode()) {
			t.Fatal("it does not survive a round trip:", err)
		}
	})
}
