// Wrapper is a static program that starts another, as a container's launcher does.
package main

import (
	"log"
	"os"
	"syscall"
)

func main() { log.Fatal(syscall.Exec(os.Args[1], os.Args[1:], os.Environ())) }
