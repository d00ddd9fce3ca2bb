package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/tls"
	"encoding/binary"

	"golang.org/x/crypto/chacha20poly1305"
)

// recordsPerKey is well within the 2^24.5 that AES-GCM may protect with one key.
const recordsPerKey = 1 << 20

const (
	clientLabel = "EXPORTER-gompi-lane-client"
	serverLabel = "EXPORTER-gompi-lane-server"
	nonceSize   = 12
)

// keys numbers the records of one direction, and gives each its cipher and nonce.
type keys struct {
	session *tls.ConnectionState
	label   string
	count   uint64

	aead      cipher.AEAD
	iv, nonce [nonceSize]byte
}

func (k *keys) next() (cipher.AEAD, []byte, error) {
	if k.count%recordsPerKey == 0 {
		if err := k.derive(); err != nil {
			return nil, nil, err
		}
	}
	k.nonce = k.iv
	binary.BigEndian.PutUint64(k.nonce[4:], binary.BigEndian.Uint64(k.iv[4:])^k.count)
	k.count++
	return k.aead, k.nonce[:], nil
}

func (k *keys) derive() error {
	secret, err := k.session.ExportKeyingMaterial(k.label, binary.BigEndian.AppendUint64(nil, k.count), nonceSize+32)
	if err != nil {
		return err
	}
	key := secret[copy(k.iv[:], secret):]
	switch k.session.CipherSuite {
	case tls.TLS_CHACHA20_POLY1305_SHA256: // an end has no AES instructions
		k.aead, err = chacha20poly1305.New(key)
		return err
	case tls.TLS_AES_128_GCM_SHA256:
		key = key[:16]
	}
	block, err := aes.NewCipher(key)
	if err == nil {
		k.aead, err = cipher.NewGCM(block)
	}
	return err
}
