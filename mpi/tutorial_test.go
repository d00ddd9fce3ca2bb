package mpi_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gompirun/gompi/test/testkit"
)

const tutorialProgram = `package main

import ("context"; "fmt"; "github.com/gompirun/gompi/mpi")

func main() {
	for i, rank := range []func(*mpi.World) error{%s} {
		if err := mpi.Run(context.Background(), 4, rank, mpi.WithSurvival()); err != nil {
			panic(fmt.Sprint("snippet ", i, ": ", err))
		}
	}
}`

func TestTutorialSnippetsRun(t *testing.T) {
	page := get(os.ReadFile(filepath.Join(testkit.Root(), "docs", "tutorial.md")))
	var ranks strings.Builder
	for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if body := block[1]; !strings.HasPrefix(body, "package ") && !strings.HasPrefix(body, "func ") {
			fmt.Fprintf(&ranks, "func(w *mpi.World) error {\n%s},\n", body)
		}
	}
	source := filepath.Join(t.TempDir(), "main.go")
	must(os.WriteFile(source, fmt.Appendf(nil, tutorialProgram, &ranks), 0o600))
	program := exec.CommandContext(t.Context(), "go", "run", source)
	program.Dir = testkit.Root()
	out, err := program.CombinedOutput()
	for _, want := range []string{"[1 2 3] from 0", "0 heard from 3", "[0 1 1 1 2 1 3 1] [6 4]", "[a ab abc abcd]", "drew 3", "3 ranks are left"} {
		if err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("want %q: %v\n%s", want, err, out)
		}
	}
}
