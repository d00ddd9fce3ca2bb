//go:build linux

package main

import _ "github.com/gompirun/gompi/internal/transport/ofi" // for GOMPI_TRANSPORT=ofi
