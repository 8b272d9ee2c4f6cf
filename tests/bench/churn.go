// The load: one thread that sweeps over the nodes and the apps, as fast as the server refills the cluster.

package main

import (
	"errors"
	"fmt"
	"syscall"
	"time"
)

const (
	trackerConns = 2
	maxInFlight  = 64
	targetFill   = 0.8
	pollInterval = time.Millisecond
	stallLimit   = time.Second
	searchAfter  = 16 // empty polls
	restPeriod   = 4 * time.Second
)

var (
	heartbeatMethod = methodHeader(trackerProtocol, "nodeHeartbeat")
	allocateMethod  = methodHeader(masterProtocol, "allocate")
)

// churn paces itself by results, because Hadoop answers a heartbeat before scheduling it: calls sent
// as fast as they are answered would only measure how much useless work the server accepts.
type churn struct {
	*cluster
	masters  []*app // the apps that stay connected
	trackers []*conn
	epoll    int
	epoch    time.Time
	scratch  message

	filling                 bool
	nextNode, nextApp       int
	balance                 int  // keeps heartbeats to allocate calls as nodes are to apps
	credit                  int  // while filling: calls earned by containers received
	emptyReplies            int  // consecutive allocate replies without a container
	searchLeft              int  // apps still to be polled at full speed
	searched                bool // in this sweep of the nodes
	inFlight                int
	lastSent, lastContainer time.Duration
	nextBeat                time.Duration // under a clock: when the next heartbeat is due
	beats                   int

	heartbeats, allocates histogram
	fillSum               float64 // sampled at each heartbeat reply
}

func newChurn(c *cluster) (*churn, error) {
	epoll, err := syscall.EpollCreate1(syscall.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	ch := &churn{cluster: c, masters: c.allApps[:min(c.apps, maxConnectedApps)], epoll: epoll, epoch: time.Now()}
	for range trackerConns {
		tracker, err := dial(c.rm.tracker, trackerProtocol, adminUser, c.rm.deadline)
		if err != nil {
			ch.close()
			return nil, err
		}
		ch.trackers = append(ch.trackers, tracker)
	}
	for slot := range trackerConns + len(ch.masters) {
		event := syscall.EpollEvent{Events: syscall.EPOLLIN, Fd: int32(slot)}
		if err := syscall.EpollCtl(epoll, syscall.EPOLL_CTL_ADD, ch.conn(slot).fd, &event); err != nil {
			ch.close()
			return nil, err
		}
	}
	return ch, nil
}

func (ch *churn) close() {
	syscall.Close(ch.epoll)
	for _, tracker := range ch.trackers {
		tracker.close()
	}
}

// conn numbers the connections: the trackers, then one for each app.
func (ch *churn) conn(slot int) *conn {
	if slot < trackerConns {
		return ch.trackers[slot]
	}
	return ch.masters[slot-trackerConns].conn
}

// fill runs, finishing no container, until the cluster is at its target.
func (ch *churn) fill() error {
	ch.filling, ch.credit = true, ch.nodes+len(ch.masters) // no container can arrive in the first sweep
	defer func() { ch.filling = false }()
	err := ch.loop(ch.rm.deadline, func() bool { return ch.ledger.fill() >= targetFill })
	if err == nil && ch.ledger.fill() < targetFill {
		return errTimeout
	}
	return err
}

// run churns for a while, with fresh statistics.
func (ch *churn) run(length time.Duration) error {
	ch.heartbeats, ch.allocates, ch.fillSum = histogram{}, histogram{}, 0
	ch.ledger.received, ch.ledger.confirmed, ch.ledger.preempted = 0, 0, 0
	return ch.loop(time.Now().Add(length), func() bool { return false })
}

// allocations is the lesser count, so that neither filling nor draining the cluster passes for throughput.
func (ch *churn) allocations() float64 { return float64(min(ch.ledger.received, ch.ledger.confirmed)) }

func (ch *churn) loop(end time.Time, done func() bool) error {
	for slot := range trackerConns + len(ch.masters) {
		ch.conn(slot).deadline = end
	}
	var events [maxInFlight]syscall.EpollEvent
	for time.Now().Before(end) && !done() {
		if err := ch.send(); err != nil {
			return err
		}
		ready, err := syscall.EpollWait(ch.epoll, events[:], int(pollInterval.Milliseconds()))
		if err != nil && err != syscall.EINTR {
			return err
		}
		for _, event := range events[:max(ready, 0)] {
			if err := ch.receive(int(event.Fd)); err != nil {
				return err
			}
		}
	}
	return nil
}

// pace says whether a call is due, and whether it continues the sweep or only polls the next app.
// Under a clock, that alone decides. Otherwise the sweep moves on while the server keeps up.
// When it falls behind, apps are polled one at a time, ever more slowly.
// If that brings nothing, all are polled at once, in case the containers wait with
// apps further on; after that, the server must be waiting for heartbeats.
func (ch *churn) pace(now time.Duration) (due, sweeping bool) {
	quiet := now - ch.lastSent
	switch {
	case ch.beatInterval > 0 && !ch.filling:
		return ch.balance < 0 || now >= ch.nextBeat, true
	case ch.searchLeft > 0:
		return true, false
	case ch.ledger.fill() >= targetFill:
		return true, true
	case ch.filling:
		return ch.credit > 0 || quiet >= pollInterval, true
	case ch.emptyReplies >= searchAfter && !ch.searched:
		ch.searchLeft, ch.searched = len(ch.masters), true
		return true, false
	case now-ch.lastContainer > stallLimit:
		return ch.inFlight == 0 && quiet >= pollInterval, true
	}
	return ch.inFlight == 0 && quiet >= pollInterval*time.Duration(1+min(ch.emptyReplies, searchAfter)), false
}

// send issues every call that is due.
func (ch *churn) send() error {
	for ch.inFlight < maxInFlight {
		now := time.Since(ch.epoch)
		due, sweeping := ch.pace(now)
		if !due {
			break
		}
		if sweeping && ch.balance >= 0 {
			if ch.allNodes[ch.nextNode].sentAt != 0 {
				break
			}
			ch.queueHeartbeat(now)
			ch.balance -= len(ch.masters)
		} else {
			if ch.masters[ch.nextApp].sentAt != 0 {
				break
			}
			if err := ch.sendAllocate(now); err != nil {
				return err
			}
			if sweeping {
				ch.balance += ch.nodes
			}
			ch.searchLeft = max(0, ch.searchLeft-1)
		}
		ch.inFlight++
		ch.lastSent, ch.credit = now, max(0, ch.credit-1)
	}
	for _, tracker := range ch.trackers {
		if err := tracker.flush(); err != nil {
			return err
		}
	}
	return nil
}

// queueHeartbeat uses the node's index as the call id.
func (ch *churn) queueHeartbeat(now time.Duration) {
	n, finishing := ch.allNodes[ch.nextNode], 0
	if ch.beats++; !ch.filling && ch.beats%max(1, ch.finishEvery) == 0 {
		finishing = min(ch.finishPerBeat, len(n.running))
	}
	if ch.preempts {
		finishing = n.bringForward(finishing)
	}
	// After a stall, the clock catches up by one sweep at most.
	ch.nextBeat = max(ch.nextBeat, now-ch.beatInterval) + ch.beatInterval/time.Duration(ch.nodes)
	ch.ledger.finish(n, finishing)
	ch.scratch = n.appendHeartbeat(ch.scratch[:0], finishing)
	ch.trackers[ch.nextNode%trackerConns].queue(ch.nextNode, heartbeatMethod, ch.scratch)
	n.sentAt, ch.nextNode = now, (ch.nextNode+1)%ch.nodes
	ch.searched = ch.searched && ch.nextNode != 0
}

func (ch *churn) sendAllocate(now time.Duration) error {
	a := ch.masters[ch.nextApp]
	if ch.preempts && !a.hoards {
		a.rest((ch.appLeaf(ch.nextApp)/4+int(now/restPeriod))%2 == 0)
	}
	ch.scratch = a.appendAllocate(ch.scratch[:0])
	a.conn.queue(int(a.responseID), allocateMethod, ch.scratch)
	a.sentAt, ch.nextApp = now, (ch.nextApp+1)%len(ch.masters)
	return a.conn.flush()
}

func (ch *churn) receive(slot int) error {
	c := ch.conn(slot)
	err := c.receive()
	for now := time.Since(ch.epoch); err == nil; ch.inFlight-- {
		var callID int
		var reply message
		if callID, reply, err = c.nextReply(); reply == nil {
			break
		}
		if slot < trackerConns {
			err = ch.onHeartbeatReply(callID, reply, now)
		} else {
			err = ch.onAllocateReply(ch.masters[slot-trackerConns], reply, now)
		}
	}
	return err
}

func (ch *churn) onHeartbeatReply(callID int, reply message, now time.Duration) error {
	if callID < 0 || callID >= ch.nodes || ch.allNodes[callID].sentAt == 0 {
		return fmt.Errorf("a reply has the unknown call id %d", callID)
	}
	n := ch.allNodes[callID]
	ch.heartbeats.add(now - n.sentAt)
	ch.fillSum += ch.ledger.fill()
	n.sentAt = 0
	return n.acceptHeartbeatReply(reply)
}

func (ch *churn) onAllocateReply(a *app, reply message, now time.Duration) error {
	if a.sentAt == 0 {
		return errors.New("an app got a reply without a call")
	}
	ch.allocates.add(now - a.sentAt)
	a.sentAt = 0
	before := ch.ledger.received
	err := a.acceptAllocateReply(reply, ch.ledger)
	if arrived := ch.ledger.received - before; arrived > 0 {
		ch.credit, ch.emptyReplies, ch.lastContainer = ch.credit+arrived, 0, now
	} else {
		ch.emptyReplies++
	}
	return err
}
