package main

import (
	"debug/elf"
	"fmt"
	"strings"
)

// fortranNames returns a linker script that gives each pmpi_x_ of the objects the names that other compilers and
// Open MPI's library for mpi_f08 call it by. A bare mpi_x is not one: preloaded, it would replace programs' own functions.
func fortranNames(objects []string) (string, error) {
	var script strings.Builder
	for _, object := range objects {
		file, err := elf.Open(object)
		if err != nil {
			return "", err
		}
		symbols, err := file.Symbols()
		if file.Close(); err != nil {
			return "", err
		}
		for _, symbol := range symbols {
			if symbol.Section == elf.SHN_UNDEF || !strings.HasPrefix(symbol.Name, "pmpi") || !strings.HasSuffix(symbol.Name, "_") {
				continue
			}
			name := symbol.Name[1 : len(symbol.Name)-1]
			capitals := strings.ToUpper(name)
			prefix, rest, _ := strings.Cut(name, "_")
			mixed := strings.ToUpper(prefix+"_"+rest[:1]) + rest[1:]
			for _, alias := range []string{
				name + "_", name + "__", "p" + name + "__", capitals, "P" + capitals,
				"o" + name + "_f", mixed + "_f", "P" + mixed + "_f", mixed + "_f08", "P" + mixed + "_f08",
			} {
				fmt.Fprintf(&script, "%s = %s;\n", alias, symbol.Name)
			}
		}
	}
	return script.String(), nil
}
