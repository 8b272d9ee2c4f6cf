// The watched workload: what a dashboard and an administrator cost a busy cluster.

package main

import (
	"cmp"
	"io"
	"time"
)

const (
	pollPeriod = time.Second
	// watchSpell is how long the cluster is watched, and then left alone, in turn. Each spell has one reload.
	watchSpell = 5 * pollPeriod
)

// tally adds spells up.
type tally struct {
	allocations, wall, cpu float64
	longest                time.Duration
}

func (t *tally) run(ch *churn, length time.Duration) error {
	before := ch.rm.usage()
	err := ch.run(length)
	after := ch.rm.usage()
	t.allocations += ch.allocations()
	t.wall += after.at.Sub(before.at).Seconds()
	t.cpu += (after.cpu - before.cpu).Seconds()
	t.longest = max(t.longest, ch.heartbeats.longest)
	return err
}

// watch reads the scheduler's view every pollPeriod, and then once the applications' view, and reloads.
func (c *cluster) watch(round int) error {
	for range watchSpell / pollPeriod {
		next := time.Now().Add(pollPeriod * 9 / 10)
		if err := c.rm.get("/ws/v1/cluster/scheduler", io.Discard); err != nil {
			return err
		}
		time.Sleep(time.Until(next))
	}
	if err := c.rm.get("/ws/v1/cluster/apps", io.Discard); err != nil {
		return err
	}
	_, err := c.shiftCapacity(float64(1+round%7) / 4)
	return err
}

func measureWatched(ch *churn, r *result) error {
	var alone, watched tally
	for round := range int(max(1, ch.rm.window/watchSpell)) {
		ch.rm.deadline = time.Now().Add(ch.rm.timeout)
		if err := alone.run(ch, watchSpell); err != nil {
			return err
		}
		awaitWatch := inBackground(func() error { return ch.watch(round) })
		if err := cmp.Or(watched.run(ch, watchSpell), awaitWatch()); err != nil {
			return err
		}
	}
	loss := func(with, without float64) float64 { return 100 * (1 - with/without) }
	r.add("allocations_per_cpu_s", higher, watched.allocations/watched.cpu)
	r.add("loss_per_cpu_s_percent", neither, loss(watched.allocations/watched.cpu, alone.allocations/alone.cpu))
	r.add("loss_per_s_percent", neither, loss(watched.allocations/watched.wall, alone.allocations/alone.wall))
	r.add("heartbeat_max_ms", lower, milliseconds(watched.longest))
	r.add("heartbeat_max_alone_ms", lower, milliseconds(alone.longest))
	return nil
}
