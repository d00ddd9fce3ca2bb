// Package cloud is gompirun's end of its dealings with gompicloud, the program that rents machines.
//
// gompirun writes one [Request] to that program's standard input, and keeps the pipe open for as long
// as it wants the work or the machines. So they are removed however gompirun ends, also by SIGKILL.
package cloud
