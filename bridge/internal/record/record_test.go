package record

import (
	"bytes"
	"strings"
	"testing"
)

func TestReadTakesOneRecordUpToTheLimit(t *testing.T) {
	var stream bytes.Buffer
	_ = Write(&stream, "first")
	_ = Write(&stream, strings.Repeat("x", Limit))
	var got string
	if err := Read(&stream, &got); err != nil || got != "first" {
		t.Fatalf("got %q, %v", got, err)
	}
	if err := Read(&stream, &got); err == nil || !strings.Contains(err.Error(), "past the limit") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("\x02\x00\x00\x00{}rest"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		var v any
		stream := bytes.NewReader(raw)
		_ = Read(stream, &v)
		if taken := len(raw) - stream.Len(); taken > 4+Limit {
			t.Errorf("it took %d bytes", taken)
		}
	})
}
