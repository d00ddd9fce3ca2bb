// Package report is what gompirun -report writes: where a run's time went, and who sent what to whom.
// It is one page of HTML with no scripts and no links, or JSON that --map-by traffic reads back.
package report
