package wire

import "testing"

func TestHeaderRoundTrip(t *testing.T) {
	want := Header{Kind: Message, Flags: Starved, Size: 5 << 30, Source: 3, Tag: 1<<31 - 1, Length: 9, ID: 1<<32 - 1, Context: 1 << 62, Stamp: 1<<64 - 1}
	var encoded [HeaderSize]byte
	want.Put(&encoded)
	var got Header
	if err := got.Parse(&encoded); err != nil || got != want {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
	if n := testing.AllocsPerRun(10, func() { _ = got.Parse(&encoded) }); n != 0 {
		t.Errorf("Parse allocates %v times", n)
	}
}

func TestMalformedHeadersAreRefused(t *testing.T) {
	for name, h := range map[string]Header{
		"unknown kind":           {Kind: 99},
		"partial without an id":  {Kind: Message, Size: 2, Length: 1},
		"longer than it says":    {Kind: Message, Size: 1, Length: 2, ID: 1},
		"wildcard tag":           {Kind: Message, Tag: -1},
		"oversized body":         {Kind: Data, Length: MaxBody + 1},
		"offset past the end":    {Kind: Accept, Size: 1, Stamp: 2},
		"body on a control kind": {Kind: Credit, Length: 1},
	} {
		var encoded [HeaderSize]byte
		h.Put(&encoded)
		if new(Header).Parse(&encoded) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add(append([]byte{byte(Message)}, make([]byte, HeaderSize-1)...))
	f.Fuzz(func(t *testing.T, b []byte) {
		var h, again Header
		if len(b) < HeaderSize {
			return
		}
		var encoded [HeaderSize]byte
		err := h.Parse((*[HeaderSize]byte)(b))
		if again.ParseWhole((*[HeaderSize]byte)(b), min(h.Size, MaxBody)) != (err == nil && h.Kind == Message && h.ID == 0) || again.Kind != 0 && again != h {
			t.Fatalf("ParseWhole gives %+v, and Parse %+v, %v", again, h, err)
		}
		if err != nil {
			return
		}
		h.Put(&encoded)
		if err := again.Parse(&encoded); err != nil || again != h || h.Length > MaxBody {
			t.Fatalf("%+v came back as %+v, %v", h, again, err)
		}
	})
}
