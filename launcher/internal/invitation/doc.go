// Package invitation is the line that gompirun invite prints and gompirun join reads.
//
// The line is "gompi1-", then in unpadded URL-safe base64 a CBOR map and its CRC-32. The digit
// is the format's version. It holds the job's key, so no error of this package quotes it.
package invitation
