package npy

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func file(dict string, dataBytes int) []byte {
	return slices.Concat([]byte("\x93NUMPY\x01\x00"), []byte{byte(len(dict) + 1), 0}, []byte(dict+"\n"), make([]byte, dataBytes))
}

func array(descr, shape string, dataBytes int) []byte {
	return file("{'descr': '"+descr+"', 'fortran_order': False, 'shape': "+shape+", }", dataBytes)
}

var badFiles = []struct {
	content []byte
	want    string
}{
	{nil, "not an .npy file"},
	{[]byte("1,2\n3,4\n"), "not an .npy file"},
	{[]byte("PK\x03\x04 and the rest of a zip"), ".npz"},
	{array("<f8", "(2, 3)", 0)[:8], "cut off inside its header"},
	{array("<f8", "(2, 3)", 0)[:30], "cut off inside its header"},
	{array("<f8", "(2, 3)", 47), "takes 48 bytes, and it has 47"},
	{array("<i8", "(2, 3)", 48), `"<i8"`},
	{array("<f8", "(6,)", 48), "two dimensions"},
	{array("<f8", "()", 8), "two dimensions"},
	{array("<f8", "(-1, 0)", 8), "damaged"},
	{array("<f8", "(4611686018427387904, 4)", 8), "damaged"},
	{file("{'shape': (1, 1), 'fortran_order': False, 'descr': '<f8'}", 8), "damaged"},
	{[]byte("\x93NUMPY\x02\x00\xff\xff\xff\xff{}"), "limit"},
}

func TestBadFilesNameTheirFault(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bad.npy")
	for _, test := range badFiles {
		if err := os.WriteFile(path, test.content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: got %v, want the path and %q", test.content, err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(array(">f4", "(2, 3)", 24))
	for _, test := range badFiles {
		f.Add(test.content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		h, data, err := parse(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return
		}
		if rest, _ := io.ReadAll(data); h.Rows < 0 || h.Cols < 0 || len(rest) < h.Rows*h.Cols*h.Size {
			t.Fatalf("accepted %+v with %d bytes of data", h, len(rest))
		}
	})
}

func TestFileAppearsOnlyOnCommit(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "c.npy")
	for _, commit := range []bool{false, true} {
		w, err := Create[float32](path, 1, 2)
		if err == nil {
			err = w.Write([]float32{1, 2})
		}
		if err == nil && commit {
			err = w.Commit()
		}
		if err != nil {
			t.Fatal(err)
		}
		w.Close()
		if entries, _ := os.ReadDir(dir); (len(entries) == 1) != commit {
			t.Fatalf("commit is %v, and the directory holds %v", commit, entries)
		}
	}
	r, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	got := make([]float64, 2)
	if err := Read(r, got); err != nil || !slices.Equal(got, []float64{1, 2}) {
		t.Errorf("read %v, %v", got, err)
	}
}
