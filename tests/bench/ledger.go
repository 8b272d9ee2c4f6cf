// The generator's own account of every container, against which the server's answers are checked.

package main

import "fmt"

// idSet is a sparse bit set, compact for the nearly consecutive ids of one app.
type idSet map[int64]uint64

func (s idSet) add(id int64) (added bool) {
	word, bit := s[id>>6], uint64(1)<<(id&63)
	s[id>>6] = word | bit
	return word&bit == 0
}

func (s idSet) remove(id int64) (removed bool) {
	word, bit := s[id>>6], uint64(1)<<(id&63)
	if word&^bit == 0 {
		delete(s, id>>6)
	} else {
		s[id>>6] = word &^ bit
	}
	return word&bit != 0
}

type ledger struct {
	nodes               map[string]*node
	occupied            float64 // the sum of the nodes' dominant shares
	received, confirmed int
	preempted           int
	// allowsPreemption lifts the check for overcommitted nodes: news of a container can overtake that of its victim.
	allowsPreemption bool
}

func newLedger(nodes []*node, allowsPreemption bool) *ledger {
	l := &ledger{nodes: map[string]*node{}, allowsPreemption: allowsPreemption}
	for _, n := range nodes {
		l.nodes[n.host] = n
	}
	return l
}

// fill is the share of the cluster held by containers that apps have received and nodes still run.
func (l *ledger) fill() float64 { return l.occupied / float64(len(l.nodes)) }

func dominantShare(r resources) float64 {
	return max(float64(r.memoryMB)/float64(nodeSize.memoryMB), float64(r.vcores)/float64(nodeSize.vcores))
}

func (l *ledger) charge(n *node, size resources, count int64) {
	l.occupied -= dominantShare(n.used)
	n.used.memoryMB += count * size.memoryMB
	n.used.vcores += count * size.vcores
	l.occupied += dominantShare(n.used)
}

// receive checks a ContainerProto that a has been given, and starts it on its node.
func (l *ledger) receive(a *app, granted message) error {
	var fullID, host, size, token message
	for s := (scanner{rest: granted}); s.next(); {
		switch s.field {
		case 1:
			fullID = s.value
		case 2:
			host = s.value.get(1)
		case 4:
			size = s.value
		case 6:
			token = s.value
		}
	}
	id, n := fullID.number(3), l.nodes[string(host)]
	switch {
	case fullID.get(2).get(1).number(1) != a.serial:
		return fmt.Errorf("container %d belongs to another app", id)
	case !a.received.add(id):
		return fmt.Errorf("container id %d was given twice", id)
	case len(token.get(1)) == 0 || len(token.get(2)) == 0:
		return fmt.Errorf("container %d has no token", id)
	case resources{size.number(1), size.number(2)} != a.size:
		return fmt.Errorf("container %d is not of the size asked for", id)
	case n == nil:
		return fmt.Errorf("container %d is on the unknown node %q", id, host)
	case n.partition != a.partition:
		return fmt.Errorf("container %d is in the wrong partition", id)
	}
	l.charge(n, a.size, 1)
	if dominantShare(n.used) > 1 && !l.allowsPreemption {
		return fmt.Errorf("node %s is overcommitted: %d MB, %d vcores", n.host, n.used.memoryMB, n.used.vcores)
	}
	n.start(container{owner: a, id: id})
	l.received++
	return nil
}

// finish frees the room of the oldest containers of n, whose next heartbeat must report them.
func (l *ledger) finish(n *node, count int) {
	for _, c := range n.running[:count] {
		if !c.killed {
			c.owner.ending.add(c.id)
		}
		l.charge(n, c.owner.size, -1)
	}
}

// confirm checks a ContainerStatusProto by which the server tells a that a container has ended.
func (l *ledger) confirm(a *app, status message) error {
	const exitPreempted = -102
	id := status.get(1).number(3)
	finished := a.ending.remove(id)
	if l.allowsPreemption && int32(status.number(4)) == exitPreempted {
		l.preempted++
		a.mustAsk = true
		return nil
	}
	if !finished {
		return fmt.Errorf("container %d was ended by the server, or twice: %s", id, status.get(3))
	}
	l.confirmed++
	return nil
}
