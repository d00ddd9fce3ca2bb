package gpu

import (
	"reflect"
	"testing"
)

const someEntries = `
// .entry gone(.param .u8 x)
.visible .entry none() {}
.entry mixed (
	.param .u64 .ptr .global .align 8 p, /* .param .f64 y, */ .param .f32 x,
	.param .align 8 .b8 record[24]
) {}`

func TestParametersAreFoundInPTX(t *testing.T) {
	want := map[string][]parameter{"none": nil, "mixed": {{bytes: 8}, {bytes: 4, float: true}, {bytes: 24, raw: true}}}
	if got := parseEntries(someEntries); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzParseEntries(f *testing.F) {
	f.Add(someEntries)
	f.Fuzz(func(t *testing.T, ptx string) {
		for name, parameters := range parseEntries(ptx) {
			for _, p := range parameters {
				if p.bytes < 0 {
					t.Fatalf("%s takes %v", name, p)
				}
			}
		}
	})
}
