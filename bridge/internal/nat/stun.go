package nat

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/pion/stun/v2"
)

const (
	resendEvery = 200 * time.Millisecond
	stunTimeout = 1200 * time.Millisecond
)

// Ask sends packet to addr, again and again, until a reply is accepted or ctx ends.
func (s *Socket) Ask(ctx context.Context, addr netip.AddrPort, packet []byte, accepts func([]byte) bool) ([]byte, error) {
	r := &request{accepts: accepts, reply: make(chan []byte, 1)}
	s.mu.Lock()
	s.waiting[r] = struct{}{}
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		delete(s.waiting, r)
		s.mu.Unlock()
	}()
	for {
		if _, err := s.QUIC.WriteTo(packet, net.UDPAddrFromAddrPort(addr)); err != nil {
			return nil, err
		}
		select {
		case reply := <-r.reply:
			return reply, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(resendEvery):
		}
	}
}

// mappedAddress asks a STUN server where it sees the socket. It returns the zero address if there is no answer.
func (s *Socket) mappedAddress(ctx context.Context, server netip.AddrPort) netip.AddrPort {
	ctx, cancel := context.WithTimeout(ctx, stunTimeout)
	defer cancel()
	question := stun.MustBuild(stun.TransactionID, stun.BindingRequest)
	var mapped stun.XORMappedAddress
	_, err := s.Ask(ctx, server, question.Raw, func(packet []byte) bool {
		answer := &stun.Message{Raw: packet}
		return answer.Decode() == nil && answer.TransactionID == question.TransactionID && readMapped(answer, &mapped)
	})
	if err != nil {
		return netip.AddrPort{}
	}
	return AddrPort(&net.UDPAddr{IP: mapped.IP, Port: mapped.Port})
}

func readMapped(answer *stun.Message, mapped *stun.XORMappedAddress) bool {
	// The library indexes the attribute before it checks its length.
	value, err := answer.Get(stun.AttrXORMappedAddress)
	return err == nil && (len(value) == 4+net.IPv4len || len(value) == 4+net.IPv6len) && mapped.GetFrom(answer) == nil
}

// AnswerSTUN returns the reply to a STUN binding request, or nil if packet is none.
func AnswerSTUN(packet []byte, from netip.AddrPort) []byte {
	question := &stun.Message{Raw: packet}
	if question.Decode() != nil || question.Type != stun.BindingRequest {
		return nil
	}
	return stun.MustBuild(stun.NewTransactionIDSetter(question.TransactionID), stun.BindingSuccess,
		&stun.XORMappedAddress{IP: from.Addr().AsSlice(), Port: int(from.Port())}).Raw
}

// Kind is what lies between a host and the internet, as far as STUN can tell.
type Kind string

// The zero Kind means that no STUN server has been asked.
const (
	None      Kind = "open"
	Cone      Kind = "cone NAT"
	Symmetric Kind = "symmetric NAT"
	NoUDP     Kind = "UDP blocked"
)

// Discover asks every server at once, and returns the socket's distinct public addresses.
func (s *Socket) Discover(ctx context.Context, servers []netip.AddrPort) (Kind, []netip.AddrPort) {
	answers := make([]netip.AddrPort, len(servers))
	var asking sync.WaitGroup
	for i, server := range servers {
		asking.Go(func() { answers[i] = s.mappedAddress(ctx, server) })
	}
	asking.Wait()
	answers = slices.DeleteFunc(answers, func(a netip.AddrPort) bool { return !a.IsValid() })
	slices.SortFunc(answers, netip.AddrPort.Compare)
	kind := classify(answers, HostAddrs(), s.Port())
	return kind, slices.Compact(answers)
}

// classify judges by the first family in answers, which are sorted. One answer
// cannot tell a NAT that changes the port once from one that changes it for
// every destination; the second is by far the more common.
func classify(answers []netip.AddrPort, own []netip.Addr, port uint16) Kind {
	if len(answers) == 0 {
		return NoUDP
	}
	first, agree := answers[0], 0
	for _, a := range answers {
		if a == first {
			agree++
		} else if a.Addr().Is4() == first.Addr().Is4() {
			return Symmetric
		}
	}
	switch {
	case first.Port() == port && (first.Addr().IsLoopback() || slices.Contains(own, first.Addr())):
		return None
	case first.Port() == port || agree > 1:
		return Cone
	}
	return Symmetric
}
