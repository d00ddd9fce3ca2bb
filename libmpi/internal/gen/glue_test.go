package gen

import (
	"bytes"
	"os"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	table, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	files, err := table.Glue()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := os.ReadFile("../abi/" + name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v): run go generate ./libmpi", name, err)
		}
	}
}
