// Workloads that set a cluster up, fill it and then keep it busy.

package main

import (
	"errors"
	"fmt"
	"time"
)

func churnWorkload(s shape, measure func(*churn, *result) error) func(target, *result) error {
	return func(t target, r *result) (err error) {
		c, err := t.launchCluster(s)
		if err != nil {
			return err
		}
		defer c.finish(&err)
		ch, err := c.setUpAndFill()
		if errors.Is(err, errTimeout) {
			r.TimedOut = fmt.Sprintf("set-up stopped after %v at %s, with %.0f MB resident",
				t.timeout, c.progress(), c.rm.usage().peakMB)
			return nil
		}
		if err != nil {
			return err
		}
		defer ch.close()
		r.add("setup_s", lower, time.Since(c.rm.started).Seconds())
		if err := c.rm.warmUp(func() (int, error) {
			err := ch.run(warmUpStep)
			return ch.heartbeats.count, err
		}); err != nil {
			return err
		}
		return measure(ch, r)
	}
}

func (c *cluster) setUpAndFill() (*churn, error) {
	if err := c.setUp(); err != nil {
		return nil, err
	}
	ch, err := newChurn(c)
	if err != nil {
		return nil, err
	}
	if err := ch.fill(); err != nil {
		ch.close()
		return nil, err
	}
	c.rm.trace(c.progress())
	return ch, nil
}

// measureChurn is for a server that sets the pace.
func measureChurn(ch *churn, r *result) error {
	before := ch.rm.usage()
	if err := ch.run(ch.rm.window); err != nil {
		return err
	}
	after := ch.rm.usage()
	allocations := ch.allocations()
	if allocations == 0 {
		return errors.New("no allocation was completed in the measured window")
	}
	wall := after.at.Sub(before.at).Seconds()
	cpu := (after.cpu - before.cpu).Seconds()
	generatorCPU := (after.generatorCPU - before.generatorCPU).Seconds()
	r.add("allocations_per_cpu_s", higher, allocations/cpu)
	r.add("allocations_per_s", higher, allocations/wall)
	r.add("heartbeat_p50_ms", lower, milliseconds(ch.heartbeats.percentile(50)))
	r.add("heartbeat_p99_ms", lower, milliseconds(ch.heartbeats.percentile(99)))
	r.add("allocate_p50_ms", lower, milliseconds(ch.allocates.percentile(50)))
	r.add("allocate_p99_ms", lower, milliseconds(ch.allocates.percentile(99)))
	r.add("peak_resident_mb", lower, after.peakMB)
	r.add("heartbeats_per_allocation", neither, float64(ch.heartbeats.count)/allocations)
	r.add("allocate_calls_per_allocation", neither, float64(ch.allocates.count)/allocations)
	r.add("fill_percent", neither, 100*ch.fillSum/float64(max(1, ch.heartbeats.count)))
	r.add("jit_percent", neither, after.jitPercentSince(before))
	r.add("server_cores", neither, cpu/wall)
	r.add("generator_cores", neither, generatorCPU/wall)
	r.add("allocations_per_generator_cpu_s", neither, allocations/generatorCPU)
	return nil
}

// measureReserving also says how many nodes are reserved at the end.
func measureReserving(ch *churn, r *result) error {
	if err := measureChurn(ch, r); err != nil {
		return err
	}
	metrics, err := ch.metrics()
	if err != nil {
		return err
	}
	if metrics.ContainersReserved == 0 {
		return errors.New("no node is reserved")
	}
	r.add("reserved_nodes", neither, float64(metrics.ContainersReserved))
	return nil
}

// measureClocked is for a load that is the same for every server, so the figure is what it costs.
func measureClocked(ch *churn, r *result) error {
	before := ch.rm.usage()
	if err := ch.run(ch.rm.window); err != nil {
		return err
	}
	after := ch.rm.usage()
	if ch.preempts && ch.ledger.preempted == 0 {
		return errors.New("no container was preempted in the measured window")
	}
	wall := after.at.Sub(before.at).Seconds()
	r.add("cpu_ms_per_s", lower, milliseconds(after.cpu-before.cpu)/wall)
	r.add("heartbeats_per_s", neither, float64(ch.heartbeats.count)/wall)
	r.add("allocations_per_s", higher, float64(ch.ledger.received)/wall)
	r.add("preemptions_per_s", neither, float64(ch.ledger.preempted)/wall)
	r.add("heartbeat_p99_ms", lower, milliseconds(ch.heartbeats.percentile(99)))
	r.add("heartbeat_max_ms", lower, milliseconds(ch.heartbeats.longest))
	r.add("peak_resident_mb", lower, after.peakMB)
	r.add("fill_percent", neither, 100*ch.fillSum/float64(max(1, ch.heartbeats.count)))
	r.add("jit_percent", neither, after.jitPercentSince(before))
	return nil
}
