// The join workload: nodes register with a server that has its whole queue tree, as after a restart.

package main

import (
	"errors"
	"fmt"
)

func joinWorkload(t target, r *result) (err error) {
	s := largeShape.with(func(s *shape) { s.apps = 0 })
	c, err := t.launchClusterWith(s, s)
	if err != nil {
		return err
	}
	defer c.finish(&err)
	if err := c.rm.awaitReady(c.allNodes[0]); err != nil {
		return err
	}
	if err := c.labelNodes(); err != nil {
		return err
	}
	before := c.rm.usage()
	if err := c.joinNodes(); errors.Is(err, errTimeout) {
		r.TimedOut = fmt.Sprintf("%d of %d nodes were schedulable after %v", c.nodesJoined, c.nodes, t.timeout)
		return nil
	} else if err != nil {
		return err
	}
	after := c.rm.usage()
	r.add("join_ms", lower, milliseconds(after.at.Sub(before.at)))
	r.add("join_cpu_ms", lower, milliseconds(after.cpu-before.cpu))
	return nil
}
