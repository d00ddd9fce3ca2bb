package jobkey

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"math/big"
)

// ErrMismatch fails a handshake with the holder of another key.
var ErrMismatch = errors.New("it has a different job key")

// LaneTLS returns the configuration for both ends of a lane. All of a job's
// gateways derive one Ed25519 identity, and accept no other.
func (k Key) LaneTLS() *tls.Config {
	certificate := k.certificate("lanes")
	own := certificate.PrivateKey.(ed25519.PrivateKey).Public().(ed25519.PublicKey)
	return &tls.Config{
		MinVersion:                  tls.VersionTLS13,
		NextProtos:                  []string{"gompi"},
		Certificates:                []tls.Certificate{certificate},
		ClientAuth:                  tls.RequireAnyClientCert,
		SessionTicketsDisabled:      true,
		DynamicRecordSizingDisabled: true,
		InsecureSkipVerify:          true, // no authority is involved: VerifyConnection pins the key
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) != 1 || !own.Equal(state.PeerCertificates[0].PublicKey) {
				return ErrMismatch
			}
			return nil
		},
	}
}

// RelayIdentity proves to a relay that a gateway has the key. It is of no use for lanes.
func (k Key) RelayIdentity() tls.Certificate { return k.certificate("relay") }

func (k Key) certificate(purpose string) tls.Certificate {
	private := ed25519.NewKeyFromSeed(k.derive(purpose))
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	der := must(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}
}
