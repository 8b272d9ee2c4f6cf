// The short workload: applications come and go, and each is stored.

package main

import (
	"cmp"
	"time"
)

const visitors = 16

func shortWorkload(t target, r *result) (err error) {
	c, err := t.launchCluster(shape{nodes: 100, users: visitors, fanOut: []int{10}, async: true, recovers: true,
		jvm: smallShape.jvm})
	if err != nil {
		return err
	}
	defer c.finish(&err)
	if err := c.setUp(); err != nil {
		return err
	}
	if err := c.rm.warmUp(func() (int, error) { return c.visitBeating(warmUpStep) }); err != nil {
		return err
	}
	before := c.rm.usage()
	finished, err := c.visitBeating(t.window)
	if err != nil {
		return err
	}
	after := c.rm.usage()
	r.add("applications_per_cpu_s", higher, float64(finished)/(after.cpu-before.cpu).Seconds())
	r.add("applications_per_s", higher, float64(finished)/after.at.Sub(before.at).Seconds())
	r.add("peak_resident_mb", lower, after.peakMB)
	r.add("jit_percent", neither, after.jitPercentSince(before))
	return nil
}

// visitBeating runs visitors for a while, and meanwhile has every node call once a second.
func (c *cluster) visitBeating(length time.Duration) (int, error) {
	end := time.Now().Add(length)
	c.rm.deadline = end.Add(c.rm.timeout)
	tracker, err := dial(c.rm.tracker, trackerProtocol, adminUser, c.rm.deadline)
	if err != nil {
		return 0, err
	}
	defer tracker.close()
	awaitBeats := inBackground(func() error { return beatEverySecond(tracker, c.allNodes, int(length.Seconds()*0.8)) })
	// The deadline passes before a visitor's patience ends, so one that gets no container fails the run.
	finished, err := c.runVisitors(visitors, 0, 2*(length+c.rm.timeout), end)
	return finished, cmp.Or(err, awaitBeats())
}
