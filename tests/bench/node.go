// A fake NodeManager.

package main

import (
	"fmt"
	"slices"
	"time"
)

const (
	nodePort, nodeWebPort = 45454, 45455 // only ever named, never bound or dialled

	containerRunning  = 2
	containerComplete = 3
)

var nodeHealthy = message{}.int(1, 1).string(2, "").int(3, 1)

type container struct {
	owner        *app
	id           int64
	encodedBytes int  // its part of the node's statuses
	killed       bool // by order of the server
}

type node struct {
	host, partition string
	id              message // NodeIdProto
	containerKey    message
	nodeKey         message
	responseID      int64
	running         []container // oldest first
	statuses        message     // running, already encoded for a heartbeat
	used            resources
	sentAt          time.Duration // of the call in flight; 0 when there is none
}

func newNode(s shape, index int) *node {
	host := nodeHost(index)
	return &node{host: host, partition: s.partition(index), id: message{}.string(1, host).int(2, nodePort)}
}

func (n *node) register(tracker *conn) error {
	status := message{}.bytes(1, n.id).int(2, 0).bytes(4, nodeHealthy)
	reply, err := tracker.call("registerNodeManager",
		message{}.bytes(1, n.id).int(3, nodeWebPort).bytes(4, nodeSize.encode()).string(5, "3.5.0").bytes(12, status))
	if err != nil {
		return err
	}
	if reply.number(3) != 0 {
		return fmt.Errorf("node %s was refused: %s", n.host, reply.get(5))
	}
	n.containerKey, n.nodeKey = reply.get(1), reply.get(2)
	return nil
}

func appendStatus(m message, c container, state int64) message {
	m, status := m.open(3)
	m, id := m.open(1)
	m = m.bytes(2, c.owner.attempt).int(3, c.id).close(id).int(2, state)
	if state == containerComplete {
		m = m.string(3, "").int(4, 0)
	}
	return m.bytes(5, c.owner.capability).close(status)
}

func (n *node) start(c container) {
	before := len(n.statuses)
	n.statuses = appendStatus(n.statuses, c, containerRunning)
	c.encodedBytes = len(n.statuses) - before
	n.running = append(n.running, c)
}

// bringForward puts the containers that end now first, and counts them: all that were killed, and the oldest
// `more` of those that end by themselves.
func (n *node) bringForward(more int) int {
	var ending, staying []container
	for _, c := range n.running {
		switch {
		case c.killed:
			ending = append(ending, c)
		case !c.owner.hoards && more > 0:
			ending, more = append(ending, c), more-1
		default:
			staying = append(staying, c)
		}
	}
	n.running, n.statuses = n.running[:0], n.statuses[:0]
	for _, c := range append(ending, staying...) {
		n.start(c)
	}
	return len(ending)
}

func (n *node) kill(id message) {
	serial, number := id.get(2).get(1).number(1), id.number(3)
	for i, c := range n.running {
		n.running[i].killed = c.killed || c.id == number && c.owner.serial == serial
	}
}

// appendHeartbeat encodes a heartbeat that lists every container, as a real node's does. The oldest
// finishing of them are reported as complete, and forgotten.
func (n *node) appendHeartbeat(m message, finishing int) message {
	m, status := m.open(1)
	m = m.bytes(1, n.id).int(2, n.responseID)
	finishedBytes := 0
	for _, c := range n.running[:finishing] {
		m = appendStatus(m, c, containerComplete)
		finishedBytes += c.encodedBytes
	}
	n.running = slices.Delete(n.running, 0, finishing)
	n.statuses = slices.Delete(n.statuses, 0, finishedBytes)
	m = append(m, n.statuses...).bytes(4, nodeHealthy).close(status)
	return m.bytes(2, n.containerKey).bytes(3, n.nodeKey)
}

func (n *node) acceptHeartbeatReply(reply message) error {
	expected := n.responseID + 1
	for s := (scanner{rest: reply}); s.next(); {
		switch s.field {
		case 1:
			n.responseID = s.number
		case 2:
			n.containerKey = slices.Clone(s.value)
		case 3:
			n.nodeKey = slices.Clone(s.value)
		case 4:
			if s.number != 0 {
				return fmt.Errorf("node %s was told to resync or shut down: %s", n.host, reply.get(8))
			}
		case 5:
			n.kill(s.value)
		}
	}
	if n.responseID != expected {
		return fmt.Errorf("node %s got response id %d, not %d", n.host, n.responseID, expected)
	}
	return nil
}
