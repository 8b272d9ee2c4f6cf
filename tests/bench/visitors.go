// Short applications that come, take one container and go.

package main

import (
	"errors"
	"sync/atomic"
	"time"
)

// runVisitors has each of count clients run one application after another, with a pause between them, until end.
// One that gets no container within patience ends without. It returns how many finished.
func (c *cluster) runVisitors(count int, pause, patience time.Duration, end time.Time) (int, error) {
	var finished atomic.Int64
	err := inParallel(count, func(worker int) error {
		client, err := dial(c.rm.client, clientProtocol, userName(worker), end.Add(c.rm.timeout))
		if err != nil {
			return err
		}
		defer client.close()
		for ; time.Now().Before(end); time.Sleep(pause) {
			// Even leaves are not held back.
			if err := newApp(c.shape, 2*worker).visit(c.rm, client, patience); err != nil {
				return err
			}
			finished.Add(1)
		}
		return nil
	})
	return int(finished.Load()), err
}

func (a *app) visit(rm *server, client *conn, patience time.Duration) error {
	const succeeded = 1
	if err := a.submit(client); err != nil {
		return err
	}
	token, err := a.awaitToken(client)
	if err != nil {
		return err
	}
	defer a.hangUp()
	if err := a.register(rm, token); err != nil {
		return err
	}
	if err := a.awaitContainer(time.Now().Add(patience)); err != nil {
		return err
	}
	reply, err := a.conn.call("finishApplicationMaster", message{}.int(3, succeeded))
	if err == nil && reply.number(1) == 0 {
		return errors.New("an unmanaged master was not unregistered at once")
	}
	return err
}

func (a *app) awaitContainer(end time.Time) error {
	for request, pause := a.ask("*", 1), time.Millisecond; time.Now().Before(end); pause = min(2*pause, time.Second) {
		reply, err := a.conn.call("allocate", request.int(4, a.responseID))
		if err != nil {
			return err
		}
		if request, a.responseID = nil, reply.number(2); reply.get(3).get(6) != nil {
			return nil
		}
		time.Sleep(pause)
	}
	return nil
}
