package npy

import (
	"archive/zip"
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
	{array("<c8", "(2, 3)", 48), "real and the imaginary parts"},
	{array("<U2", "(2, 3)", 48), `"<U2"`},
	{array("<f8", "(1, 2, 3)", 48), "two dimensions"},
	{array("<f8", "(2 3)", 48), "damaged"},
	{file("{'descr': [('x', '<f8')], 'fortran_order': False, 'shape': (1,)}", 8), "records"},
	{file("{'descr': '<f8', 'fortran_order': False, 'shape': (1,)} 7", 8), "the end"},
	{[]byte("\x93NUMPY\x04\x00\x02\x00\x00\x00{}"), "version 4.0"},
	{array("<f8", "()", 8), "two dimensions"},
	{array("<f8", "(-1, 0)", 8), "damaged"},
	{array("<f8", "(4611686018427387904, 4)", 8), "damaged"},
	{file("{'shape': (1, 1), 'descr': '<f8'}", 8), "needs the keys"},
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
		r := &Reader{}
		if r.start(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), "") != nil {
			return
		}
		if err := Read(r, make([]float64, min(r.unread, len(content)))); r.Rows < 0 || r.Cols < 0 || err != nil && !r.zipped {
			t.Fatalf("accepted %+v, and then: %v", r.Header, err)
		}
	})
}

// readAll writes content as the file "a", and reads the array that name gives.
func readAll(t *testing.T, content []byte, name string) (Header, []float64, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a"), content, 0o600); err != nil {
		t.Fatal(err)
	}
	r, err := Open(filepath.Join(dir, name))
	if err != nil {
		return Header{}, nil, err
	}
	defer r.Close()
	elements := make([]float64, r.Rows*r.Cols)
	return r.Header, elements, Read(r, elements)
}

func TestHeadersAsOtherLanguagesWriteThem(t *testing.T) {
	for _, dict := range []string{
		"{'descr': '<f8', 'fortran_order': True, 'shape': (2, 120)}",
		`{"shape":(2,120,),"descr":"float64","fortran_order":True,}`,
		"{u'descr': u'<f8',\r\n\t'fortran_order': True, 'shape': (2L, 120L), }\x00\x00",
	} {
		if h, _, err := readAll(t, file(dict, 240*8+5), "a"); err != nil || h.Rows != 2 || h.Cols != 120 || !h.Fortran || h.Surplus != 5 {
			t.Errorf("%s: got %+v, %v", dict, h, err)
		}
	}
}

func TestElements(t *testing.T) {
	for _, test := range []struct {
		descr, data string
		want        float64
	}{
		{"|b1", "\x01", 1}, {"|i1", "\xfe", -2}, {"|u1", "\xfe", 254}, {">i2", "\xff\x00", -256}, {"<u2", "\x00\xff", 65280},
		{"<i4", "\xfd\xff\xff\xff", -3}, {">u8", "\x80\x00\x00\x00\x00\x00\x00\x00", 1 << 63}, {"<f2", "\x00\xbe", -1.5}, {">f4", "\x3f\xc0\x00\x00", 1.5},
	} {
		h, got, err := readAll(t, append(array(test.descr, "(1,)", 0), test.data...), "a")
		if err != nil || !h.Vector || got[0] != test.want {
			t.Errorf("%s: got %v, %v, want %g", test.descr, got, err, test.want)
		}
	}
}

func TestArchives(t *testing.T) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for name, method := range map[string]uint16{"x": zip.Store, "y": zip.Deflate} {
		member, _ := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: method})
		_, _ = member.Write(append(array("|u1", "(3,)", 0), name+"~~"...)) // to memory
	}
	archive.Close()
	for _, name := range []string{"x", "y"} {
		if _, got, err := readAll(t, content.Bytes(), "a:"+name); err != nil || !slices.Equal(got, []float64{float64(name[0]), '~', '~'}) {
			t.Errorf("member %s: got %v, %v", name, got, err)
		}
	}
	spoilt := bytes.Replace(content.Bytes(), []byte("x~~"), []byte("x~!"), 1)
	for name, want := range map[string]string{"a": `"y"`, "a:z": `"x"`, "a:x": "checksum"} {
		if _, _, err := readAll(t, spoilt, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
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
