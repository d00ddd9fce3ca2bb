package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var words = []string{"run", "-n={Size}", "{ file name }", "{{size}}", "${size}", "{print $1}", "{}"}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("size\tfile name\r\n1.5\té {size}\r\n2\t\r\n")
	for name, text := range map[string]string{
		"plain":         "size,file name\n1.5,é {size}\n2,\n",
		"Excel":         "\ufeffSize,File Name,,\r\n1.5,\"é {size}\",,\r\n,,,\r\n2,,,\r\n",
		"decimal comma": "sep=;\nMy sweep, \"draft\";\n\nnote;size;file name\nx, y;1,5;é {size}\n;2;",
		"spaces":        " size , file name \n 1.5, \"é {size}\"\n\n2 , \n",
		"old Mac":       "size,file name\r1.5,é {size}\r2,\r",
		"UTF-16":        utf16,
	} {
		table, err := parseTable(strings.NewReader(text), words, "point")
		if err != nil || len(table.rows) != 2 {
			t.Errorf("%s: got %v, %v", name, table, err)
			continue
		}
		for i, values := range [][]string{{"-n=1.5", "é {size}"}, {"-n=2", ""}} {
			want := slices.Concat([]string{"run"}, values, []string{"{size}", "${size}", "{print $1}", "{}"})
			if got := expand(words, table.rows[i].values); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestRefusedTables(t *testing.T) {
	for text, word := range map[string]string{
		"":                          `no column "size"`,
		"sizes,file name\n1,a":      `no column "size"`,
		"size,file name\n":          "no rows",
		"size,SIZE\n1,2":            "two of its columns",
		"size,file name\n1,5,a":     "line 2 has 3 values",
		"size,file name\n1,a\n\n2":  "line 4 ends before",
		"size;file name\n1,5;a":     "-decimal-comma",
		"size,file name\n1,\xe9":    "UTF-8",
		"size,file name\n1,5\" nut": "line 2",
	} {
		if _, err := parseTable(strings.NewReader(text), words, ""); !strings.Contains(fmt.Sprint(err), word) {
			t.Errorf("%q: got %v, want %q", text, err, word)
		}
	}
}

func TestUnitsAndTotalsGetAWarning(t *testing.T) {
	for rows, want := range map[string]string{
		"a,1\nb,2\nc,3":        "[]",
		"a,big\nb,2\nc,small":  "[]",
		"sum,1\nb,2\nc,3":      "[]",
		",mm\nb,2\nc,3":        `[line 2 has "mm" for size`,
		"a,1\nb,2\nTotal:,3\n": `[line 4 starts with "Total:"`,
	} {
		table, err := parseTable(strings.NewReader("file name,size\n"+rows), words, "")
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(table.warnings()); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", rows, got, want)
		}
	}
}

func FuzzParseTable(f *testing.F) {
	f.Add("title\nsize;x\n1;\"2\"\n", "{size}{{x}}")
	f.Fuzz(func(t *testing.T, text, word string) {
		table, err := parseTable(strings.NewReader(text), []string{word}, "keep")
		if err != nil {
			return
		}
		table.warnings()
		for _, row := range table.rows {
			if len(row.cells) != len(table.header) || len(expand([]string{word}, row.values)) != 1 {
				t.Errorf("line %d has %q under %q", row.line, row.cells, table.header)
			}
		}
	})
}
