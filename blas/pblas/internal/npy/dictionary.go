package npy

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A dictionary is the Python literal in a header.
type dictionary struct {
	descr   string
	fortran bool
	shape   []int
}

// token matches a string, a word or number, or any other character but a space or the NUL that some writers pad with.
var token = regexp.MustCompile(`[uU]?(?:'[^']*'|"[^"]*")|\w+|[^\s\x00]`)

// A parser consumes tokens, and keeps its first complaint.
type parser struct {
	tokens []string
	err    error
}

func parseDictionary(text string) (d dictionary, err error) {
	p := &parser{tokens: token.FindAllString(text, -1)}
	seen := map[string]bool{}
	p.list("{", "}", func() {
		key := p.text()
		p.expect(":")
		switch key {
		case "descr":
			if p.err == nil && p.accept("[") {
				p.err = errors.New("its elements are records; save one field of them")
			}
			d.descr = p.text()
		case "fortran_order":
			if d.fortran = p.accept("True"); !d.fortran {
				p.expect("False")
			}
		case "shape":
			d.shape = nil
			p.list("(", ")", func() { d.shape = append(d.shape, p.length()) })
		default:
			p.damaged("the key %q is unknown", key)
		}
		seen[key] = true
	})
	if len(p.tokens) > 0 {
		p.want("the end")
	}
	if len(seen) < 3 {
		p.damaged("it needs the keys descr, fortran_order and shape")
	}
	return d, p.err
}

// list parses items between brackets. A comma may follow the last.
func (p *parser) list(open, end string, item func()) {
	p.expect(open)
	for p.err == nil && !p.accept(end) {
		if item(); !p.accept(",") {
			p.expect(end)
			return
		}
	}
}

func (p *parser) text() string {
	quoted := strings.TrimLeft(p.peek(), "uU")
	if len(quoted) < 2 || quoted[0] != '\'' && quoted[0] != '"' {
		p.want("a string")
		return ""
	}
	p.tokens = p.tokens[1:]
	return quoted[1 : len(quoted)-1]
}

// length parses a whole number, which Python 2 may have ended with L.
func (p *parser) length() int {
	n, err := strconv.Atoi(strings.TrimSuffix(strings.ToUpper(p.peek()), "L"))
	if err != nil {
		p.want("a length")
		return 0
	}
	p.tokens = p.tokens[1:]
	return n
}

func (p *parser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *parser) accept(token string) bool {
	found := p.peek() == token
	if found {
		p.tokens = p.tokens[1:]
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.want(strconv.Quote(token))
	}
}

func (p *parser) want(what string) { p.damaged("it has %.20q in place of %s", p.peek(), what) }

func (p *parser) damaged(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("its header is damaged: "+format, args...)
	}
}
