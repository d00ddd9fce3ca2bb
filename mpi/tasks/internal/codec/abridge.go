package codec

import (
	"fmt"

	"github.com/fxamacker/cbor/v2"
)

// abridgedDepth is how far down the fields beside a large one are worth showing.
const abridgedDepth = 4

// Abridge is JSON, but gives only its size for each part that is longer than limit bytes or has no JSON form.
func Abridge(encoded []byte, limit int) string {
	if len(encoded) <= limit {
		if text, ok := JSON(encoded); ok {
			return text
		}
	}
	text, _ := JSON(abridge(encoded, limit, abridgedDepth))
	return text
}

func abridge(encoded []byte, limit, depth int) []byte {
	if len(encoded) <= limit {
		if _, ok := JSON(encoded); ok {
			return encoded
		}
	}
	var fields map[string]cbor.RawMessage
	if depth > 0 && narrowMap(encoded) && decoder.Unmarshal(encoded, &fields) == nil {
		for name, field := range fields {
			fields[name] = abridge(field, limit, depth-1)
		}
		if short, err := Encode(&fields); err == nil && len(short) <= 16*limit {
			if _, ok := JSON(short); ok {
				return short
			}
		}
	}
	return must(encoder.Marshal(fmt.Sprintf("(%d bytes)", len(encoded))))
}

// narrowMap reports whether a value is a struct or a map with fewer than 256 entries, whose count CBOR puts in its first two bytes.
func narrowMap(encoded []byte) bool {
	const emptyMap, countInNextByte = 0xa0, 0xb8
	return len(encoded) > 0 && encoded[0] >= emptyMap && encoded[0] <= countInNextByte
}
