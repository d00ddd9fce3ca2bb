package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxTableBytes = 64 << 20
	// maxTitleRows is how far down the header may be.
	maxTitleRows = 20
	separators   = ",;\t|"
)

var (
	numberWithComma = regexp.MustCompile(`^[-+]?\d+,\d+([eE][-+]?\d+)?$`)
	totalLabel      = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum|average):?$`)
)

type table struct {
	header []string
	rows   []row
}

type row struct {
	line   int
	cells  []string
	values map[string]string // of the columns that the sweep uses
}

// parseTable takes for the header the first row that has the names in words' placeholders.
// That also tells which separator the file has.
func parseTable(from io.Reader, words []string, decimalComma string) (*table, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), maxTableBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxTableBytes {
		return nil, fmt.Errorf("it is over %d MiB: split it", maxTableBytes>>20)
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New(`it is not UTF-8 text: save it as "CSV UTF-8"`)
	}
	if !bytes.Contains(text, []byte("\n")) { // as old Macs save it
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	names := placeholders(words)
	if len(names) == 0 {
		return nil, errors.New("the command uses none of its columns: write {name} where a value should go")
	}
	reader, header, err := findHeader(text, names)
	if err != nil {
		return nil, err
	}
	columns, err := usedColumns(header, names)
	if err != nil {
		return nil, err
	}
	t := &table{header: header}
	for {
		cells, err := readRow(reader)
		switch {
		case errors.Is(err, io.EOF) && len(t.rows) == 0:
			return nil, errors.New("it has no rows under its header")
		case errors.Is(err, io.EOF):
			return t, nil
		case err != nil:
			return nil, fmt.Errorf(`%w: put a value that has a " in quotes, and write that " twice`, err)
		}
		line, _ := reader.FieldPos(0)
		if err := t.add(line, cells, columns, decimalComma, reader.Comma); err != nil {
			return nil, fmt.Errorf("line %d %w", line, err)
		}
	}
}

// readRow skips rows that have nothing in them, and trims each cell.
func readRow(reader *csv.Reader) ([]string, error) {
	for {
		cells, err := reader.Read()
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if err != nil || len(withoutEmptyEnd(cells)) > 0 {
			return cells, err
		}
	}
}

func withoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return slices.Clip(cells)
}

// findHeader returns the row that has the most of names, and a reader of the rows after it.
func findHeader(text []byte, names []string) (after *csv.Reader, header []string, err error) {
	open := func(separator rune) *csv.Reader {
		reader := csv.NewReader(bytes.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		return reader
	}
	bestScore, bestSeparator, bestRow := 0, ',', 0
	for _, separator := range separators {
		reader := open(separator)
		for i := range maxTitleRows {
			cells, err := readRow(reader)
			if score := len(names) - len(missing(cells, names)); err == nil && score > bestScore {
				bestScore, bestSeparator, bestRow = score, separator, i
			}
		}
	}
	after = open(bestSeparator)
	for range bestRow + 1 {
		header, _ = readRow(after) // a title need not be good CSV
	}
	header = withoutEmptyEnd(header)
	for _, name := range missing(header, names) {
		if plainName.MatchString(name) || bestScore == 0 {
			return nil, nil, fmt.Errorf("it has no column %q: its header is %.200q. For braces that the command should get, write {{%[1]s}}", name, header)
		}
	}
	return after, header, nil
}

func missing(header, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(header, func(cell string) bool { return columnName(cell) == name })
	})
}

func usedColumns(header, names []string) (map[string]int, error) {
	columns := map[string]int{}
	for i, cell := range header {
		name := columnName(cell)
		if _, twice := columns[name]; twice {
			return nil, fmt.Errorf("two of its columns are named %q: rename one", cell)
		}
		if slices.Contains(names, name) {
			columns[name] = i
		}
	}
	return columns, nil
}

func (t *table) add(line int, cells []string, columns map[string]int, decimalComma string, separator rune) error {
	filled := withoutEmptyEnd(cells)
	if len(filled) > len(t.header) {
		return fmt.Errorf("has %d values under a header of %d: put a value that has a %q in quotes", len(filled), len(t.header), separator)
	}
	if slices.Equal(filled, t.header) {
		return errors.New("repeats the header: remove it")
	}
	r := row{line: line, cells: make([]string, len(t.header)), values: map[string]string{}}
	copy(r.cells, filled)
	for name, i := range columns {
		if i >= len(cells) {
			return fmt.Errorf("ends before column %q: complete or remove it", t.header[i])
		}
		value := cells[i]
		if numberWithComma.MatchString(value) {
			switch decimalComma {
			case "":
				return fmt.Errorf("has %q for %s: pass -decimal-comma point if the comma is a decimal mark, or -decimal-comma keep to pass it as it is", value, t.header[i])
			case "point":
				value = strings.Replace(value, ",", ".", 1)
			}
		}
		r.values[name] = value
	}
	t.rows = append(t.rows, r)
	return nil
}

// warnings names rows that look like a spreadsheet's units or totals. They may be meant, so they still run.
func (t *table) warnings() (warnings []string) {
	if len(t.rows) < 3 {
		return nil
	}
	first, last := t.rows[0], t.rows[len(t.rows)-1]
	for _, name := range slices.Sorted(maps.Keys(first.values)) {
		hasText := func(r row) bool {
			_, err := strconv.ParseFloat(r.values[name], 64)
			return err != nil
		}
		if hasText(first) && !slices.ContainsFunc(t.rows[1:], hasText) {
			warnings = append(warnings, fmt.Sprintf("line %d has %q for %s, where the other rows have numbers: remove it if it holds units", first.line, first.values[name], name))
			break
		}
	}
	if totalLabel.MatchString(last.cells[0]) {
		warnings = append(warnings, fmt.Sprintf("line %d starts with %q: remove it if it only sums up the other rows", last.line, last.cells[0]))
	}
	return warnings
}
