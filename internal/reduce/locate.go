package reduce

import (
	"encoding/binary"
	"math"
)

// locate makes the kernel of MinLoc or MaxLoc. Equal values yield the lower index, and NaN beats any number.
func locate(value, index Kind, greatest bool) applyFunc {
	split, size := value.Size(), value.Size()+index.Size()
	return func(dst, left, right []byte) {
		for at := 0; at < len(dst); at += size {
			l, r := left[at:at+size], right[at:at+size]
			lv, rv := orderKey(value, l, greatest), orderKey(value, r, greatest)
			if rv < lv || rv == lv && orderKey(index, r[split:], false) < orderKey(index, l[split:], false) {
				l = r
			}
			copy(dst[at:], l)
		}
	}
}

// orderKey maps a number in wire form to an integer that sorts as it does, after NaN.
func orderKey(k Kind, b []byte, descending bool) int64 {
	le := binary.LittleEndian
	var key int64
	var f float64
	switch k {
	case Int8:
		key = int64(int8(b[0]))
	case Int16:
		key = int64(int16(le.Uint16(b)))
	case Int32:
		key = int64(int32(le.Uint32(b)))
	case Int64:
		key = int64(le.Uint64(b))
	case Uint8:
		key = int64(b[0])
	case Uint16:
		key = int64(le.Uint16(b))
	case Uint32:
		key = int64(le.Uint32(b))
	case Uint64:
		key = int64(le.Uint64(b) ^ 1<<63)
	case Half:
		f = float64(Float16(le.Uint16(b)).Float32())
	case BHalf:
		f = float64(BFloat16(le.Uint16(b)).Float32())
	case Float32:
		f = float64(math.Float32frombits(le.Uint32(b)))
	case Float64:
		f = math.Float64frombits(le.Uint64(b))
	}
	switch {
	case math.IsNaN(f):
		return math.MinInt64
	case f > 0:
		key = int64(math.Float64bits(f))
	case f < 0:
		key = -int64(math.Float64bits(-f))
	}
	if descending {
		return ^key
	}
	return key
}
