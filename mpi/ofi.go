//go:build ofi

package mpi

import _ "github.com/gompirun/gompi/internal/transport/ofi" // for GOMPI_TRANSPORT=ofi
