// Package launch tests gompirun as users meet it: with real processes, a real sshd, Slurm and hydra.
package launch
