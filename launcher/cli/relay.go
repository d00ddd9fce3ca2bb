package cli

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/gompirun/gompi/bridge"
)

const relayHelp = `usage: gompirun relay [-listen ADDRESS:PORT]

Runs the server at which sites meet. It also answers STUN, and forwards between
sites that have no direct path. It never learns a job's key or data.

  -listen ADDRESS:PORT   one port number, for both TCP and UDP (default :7400)

If GOMPI_RELAY_TOKEN is set, only sites that know it are served.
`

func relayCommand(args []string) int {
	flags := flag.NewFlagSet("relay", flag.ContinueOnError)
	listen := flags.String("listen", ":7400", "")
	if _, code, ok := parseSubcommand(flags, relayHelp, args, 0); !ok {
		return code
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	logger := log.New(os.Stderr, "gompirun relay: ", log.LstdFlags|log.Lmsgprefix)
	token := strings.TrimSpace(os.Getenv("GOMPI_RELAY_TOKEN"))
	server, err := bridge.ListenRelay(bridge.RelayConfig{Address: *listen, Token: token, Logf: logger.Printf})
	if err != nil {
		fmt.Fprintf(os.Stderr, "gompirun relay: %v: give -listen a free port on an address of this host, such as :7400\n", err)
		return 1
	}
	access := "a token is required"
	if token == "" {
		access = "open to anyone: set GOMPI_RELAY_TOKEN to restrict it"
	}
	logger.Printf("listening on %v, TCP and UDP; %s", server.Addr(), access)
	server.Serve(ctx)
	logger.Printf("stopped after forwarding %d bytes", server.Forwarded())
	return 0
}
