package pmi

import (
	"bufio"
	"io"
	"strings"
)

const (
	maxLine = 4096
	maxKey  = 64
	// chunkSize keeps a value within what every launcher stores.
	chunkSize = 480
)

// fields is one line of the protocol, such as "cmd=get kvsname=job key=a".
type fields map[string]string

func parseLine(line string) fields {
	f := fields{}
	for word := range strings.FieldsSeq(line) {
		name, value, _ := strings.Cut(word, "=")
		f[name] = value
	}
	return f
}

// NewScanner splits a stream into the protocol's lines, and refuses overlong ones.
func NewScanner(r io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, maxLine)
	return scanner
}
