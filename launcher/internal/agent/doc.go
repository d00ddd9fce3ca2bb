// Package agent is gompirun's arm on one host, for one facet. It starts ranks,
// carries their output and requests, and may run the facet's gateway, but decides
// nothing. It speaks to gompirun over its standard input and output, whether it
// was started directly, by ssh or by srun, and when that connection ends it kills
// every process that it started.
package agent
