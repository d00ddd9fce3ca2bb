package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/gompirun/gompi/libmpi/internal/table"
)

const listsMarker = "<!-- The rest of this page is generated from libmpi/internal/table/functions.txt. -->\n"

// withLists replaces what follows the marker in page.
func withLists(page []byte, functions []table.Function) []byte {
	prose, _, _ := bytes.Cut(page, []byte(listsMarker))
	out := bytes.NewBuffer(prose)
	out.WriteString(listsMarker)
	for _, title := range []string{"Supported", "Unsupported"} {
		var sections []string
		names, count := map[string][]string{}, 0
		for _, f := range functions {
			if (f.Mode == table.Unsupported) != (title == "Unsupported") {
				continue
			}
			if names[f.Section] == nil {
				sections = append(sections, f.Section)
			}
			name := "`" + strings.TrimPrefix(f.Name, "MPI_") + "`"
			if f.HasLarge {
				name += "+"
			}
			names[f.Section] = append(names[f.Section], name)
			count += len(f.Names())
		}
		fmt.Fprintf(out, "\n### %s: %d functions\n\n| Area | Functions |\n|---|---|\n", title, count)
		for _, section := range sections {
			fmt.Fprintf(out, "| %s | %s |\n", section, strings.Join(names[section], " "))
		}
	}
	return out.Bytes()
}
