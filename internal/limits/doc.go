// Package limits says how much of a host this process may use, and names the limit when something runs out.
package limits
