// A fake application with an unmanaged ApplicationMaster.

package main

import (
	"errors"
	"fmt"
	"time"
)

// backlog is how many containers an app always has on order.
const backlog = 32

type app struct {
	queue, partition  string
	size              resources
	capability        message // size as a ResourceProto
	id                message // ApplicationIdProto
	attempt           message // ApplicationAttemptIdProto
	serial            int64   // the number in id
	conn              *conn
	order, withdrawal message // the asks of an allocate call, for a whole backlog and for nothing
	mustAsk           bool
	hoards, rests     bool // see shape.preempts
	responseID        int64
	received, ending  idSet         // every container so far; those finished but not yet confirmed
	sentAt            time.Duration // of the call in flight; 0 when there is none
}

func newApp(s shape, index int) *app {
	leaf := s.appLeaf(index)
	a := &app{queue: s.leafPath(leaf), partition: s.partition(leaf), size: s.containerSize(index),
		mustAsk: true, hoards: s.hoards(index), received: idSet{}, ending: idSet{}}
	a.capability = a.size.encode()
	a.order, a.withdrawal = a.ask("*", backlog), a.ask("*", 0)
	if s.hostsAsked > 0 {
		a.order = append(a.order, a.ask("/default-rack", backlog)...)
	}
	for _, host := range s.hostsOf(index) {
		a.order = append(a.order, a.ask(host, backlog/s.hostsAsked)...)
	}
	return a
}

// ask is one entry of an AllocateRequestProto's list. Only the ask for any node may have a label.
func (a *app) ask(place string, count int) message {
	ask := message{}.bytes(1, message{}.int(1, 1)).string(2, place).bytes(3, a.capability).int(4, int64(count)).int(5, 1)
	if place == "*" {
		ask = ask.string(6, a.partition)
	}
	return message{}.bytes(1, ask.int(8, 0))
}

// rest withdraws the app's order with its next call, or renews it.
func (a *app) rest(rests bool) {
	a.mustAsk, a.rests = a.mustAsk || a.rests != rests, rests
}

func (a *app) submit(client *conn) error {
	reply, err := client.call("getNewApplication", nil)
	if err != nil {
		return err
	}
	a.id = reply.get(1)
	a.serial = a.id.number(1)
	submission := message{}.bytes(1, a.id).string(2, "bench").string(3, a.queue).
		bytes(4, message{}.int(1, 0)).bytes(5, nil).int(7, 1).int(8, 1)
	_, err = client.call("submitApplication", message{}.bytes(1, submission))
	return err
}

// awaitToken polls the application report until it carries the AMRM token.
func (a *app) awaitToken(client *conn) (message, error) {
	const stateRunning = 5
	for began := time.Now(); ; time.Sleep(min(time.Millisecond+time.Since(began)/4, time.Second)) {
		reply, err := client.call("getApplicationReport", message{}.bytes(1, a.id))
		if err != nil {
			return nil, err
		}
		report := reply.get(1)
		if report.number(8) > stateRunning {
			return nil, fmt.Errorf("an app in %s ended: %s", a.queue, report.get(10))
		}
		if token := report.get(19); token != nil {
			a.attempt = report.get(16)
			return token, nil
		}
	}
}

func (a *app) register(rm *server, token message) (err error) {
	if a.conn, err = dialWithToken(rm.scheduler, masterProtocol, token, rm.deadline); err != nil {
		return err
	}
	_, err = a.conn.call("registerApplicationMaster", message{}.string(1, "127.0.0.1").int(2, -1).string(3, ""))
	return err
}

func (a *app) hangUp() {
	if a.conn != nil {
		a.conn.close()
		a.conn = nil
	}
}

// appendAllocate encodes an allocate call that tops the order up if containers have arrived.
func (a *app) appendAllocate(m message) message {
	if a.mustAsk && a.rests {
		m = append(m, a.withdrawal...)
	} else if a.mustAsk {
		m = append(m, a.order...)
	}
	a.mustAsk = false
	return m.int(4, a.responseID)
}

func (a *app) acceptAllocateReply(reply message, l *ledger) (err error) {
	expected := a.responseID + 1
	for s := (scanner{rest: reply}); err == nil && s.next(); {
		switch s.field {
		case 2:
			a.responseID = s.number
		case 3:
			a.mustAsk = true
			err = l.receive(a, s.value)
		case 4:
			err = l.confirm(a, s.value)
		}
	}
	if err == nil && a.responseID != expected {
		err = errors.New("allocate returned the wrong response id")
	}
	if err != nil {
		return fmt.Errorf("app %d: %w", a.serial, err)
	}
	return nil
}
