// Package cloud tests gompirun and gompicloud against stand-ins for EC2 and Compute Engine.
//
// The tests run again in a network namespace that has no route out, since moto invents public
// addresses that belong to other people. Each machine that a stand-in makes is a set of namespaces with
// an sshd, a one-to-one NAT and the firewall that was asked for, and it runs the real boot script.
package cloud
