// Command gompicloud rents machines on EC2 and GCP for gompirun, which starts it.
// It is a program of its own because the providers' SDKs are large. See docs/cloud.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/gompirun/gompi/cloud/internal/ec2"
	"github.com/gompirun/gompi/cloud/internal/gcp"
	"github.com/gompirun/gompi/cloud/internal/rental"
)

// The exit codes, which gompirun reads.
const (
	failed  = 1 // machines may be left
	usage   = 2
	notMade = 3 // none is left
)

func main() {
	if len(os.Args) != 2 || os.Args[1] != "serve" {
		fmt.Fprintln(os.Stderr, "gompicloud is started by gompirun: see gompirun cloud -help")
		os.Exit(usage)
	}
	// No signal but SIGKILL keeps it from removing what it has made, nor does the end of its output's reader.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer stop()
	err := rental.Serve(ctx, rental.Program{Open: open, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
	if errors.Is(err, rental.ErrNotMade) {
		os.Exit(notMade)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "gompirun:", err)
		os.Exit(failed)
	}
}

func open(ctx context.Context, place rental.Place) (rental.Provider, error) {
	switch place.Provider {
	case "ec2":
		return ec2.Open(ctx, place)
	case "gcp":
		return gcp.Open(ctx, place)
	}
	return nil, fmt.Errorf("%q is not ec2 or gcp", place.Provider)
}
