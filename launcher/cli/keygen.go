package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/gompirun/gompi/bridge"
)

const keygenHelp = `usage: gompirun keygen

Prints a new job key. Give every site of a job the same one, as GOMPI_KEY or in
the file that key_file names:

    (umask 077; gompirun keygen > job.key)
`

func keygenCommand(args []string) int {
	if _, code, ok := parseSubcommand(flag.NewFlagSet("keygen", flag.ContinueOnError), keygenHelp, args, 0); !ok {
		return code
	}
	if _, err := fmt.Println(bridge.NewKey().Reveal()); err != nil {
		fmt.Fprintln(os.Stderr, "gompirun keygen:", err)
		return 1
	}
	return 0
}

// parseSubcommand reads flags and exactly count operands, in any order. If ok is false, the command is to exit with code.
func parseSubcommand(flags *flag.FlagSet, help string, args []string, count int) (operands []string, code int, ok bool) {
	flags.SetOutput(io.Discard)
	err := flags.Parse(args)
	for ; err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		operands = append(operands, flags.Arg(0))
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(help)
		return nil, 0, false
	case err == nil && len(operands) > count:
		err = fmt.Errorf("unexpected argument %q", operands[count])
	case err == nil && len(operands) < count:
		err = errors.New("an argument is missing")
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "gompirun %s: %v\n\n%s", flags.Name(), err, help)
	}
	return operands, usageCode, err == nil
}
