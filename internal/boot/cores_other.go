//go:build !linux

package boot

import "math/big"

func allowedCores() *big.Int { return firstCores() }
