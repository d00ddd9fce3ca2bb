// Package display formats values for people.
package display

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// Text keeps text from another host on one line, and from steering a terminal.
func Text(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return text
	}
	return strconv.Quote(text)
}

// List joins the first few items, and counts the rest.
func List(items []string) string {
	const shown = 8
	var texts []string
	for _, item := range items[:min(len(items), shown)] {
		texts = append(texts, Text(item))
	}
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), len(items)-shown)
	}
	return strings.Join(texts, ", ")
}

// Count writes "1 file" or "1,200 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// Duration keeps three digits.
func Duration(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 && unit < time.Second {
		unit *= 10
	}
	return d.Round(unit).String()
}

// Bytes writes a size such as "1.2 MB".
func Bytes(n int64) string { return humanize.Bytes(uint64(max(n, 0))) }

// Rate writes bits per second, such as "1.2 Mbit/s".
func Rate(bits float64) string { return humanize.SIWithDigits(float64(int64(bits)), 1, "bit/s") }
