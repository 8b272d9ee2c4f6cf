// The soak workload: a long, moderate run of all that comes and goes, to see whether memory grows.

package main

import (
	"cmp"
	"fmt"
	"time"
)

const (
	soakSpell = 20 * time.Second
	// soakGrowthLimit is how much more may be resident in the last quarter of the run than in the second.
	soakGrowthLimit = 1.05
)

var soakShape = shape{nodes: 500, apps: 200, users: 20, fanOut: []int{10, 10}, mixed: true, finishPerBeat: 2,
	beatInterval: time.Second, async: true, recovers: true, jvm: smallShape.jvm}

func soakWorkload(t target, r *result) error { return churnWorkload(soakShape, measureSoak)(t, r) }

func measureSoak(ch *churn, r *result) error {
	var resident []float64
	var all tally
	applications := 0
	for round := range int(max(4, ch.rm.soak/soakSpell)) {
		end := time.Now().Add(soakSpell - 2*time.Second)
		ch.rm.deadline = end.Add(ch.rm.timeout)
		awaitWatch := inBackground(func() error { return ch.watch(round) })
		visited := make(chan error, 1)
		go func() {
			// Older applications always want more, so in a full cluster a visitor's turn may never come.
			finished, err := ch.runVisitors(4, 100*time.Millisecond, 200*time.Millisecond, end)
			applications += finished
			visited <- err
		}()
		err := all.run(ch, soakSpell)
		if err = cmp.Or(err, <-visited, awaitWatch()); err != nil {
			return err
		}
		resident = append(resident, ch.rm.usage().residentMB)
		ch.rm.trace(fmt.Sprintf("%.1f MB resident, after %d applications", resident[round], applications))
	}
	quarter := len(resident) / 4
	early, late := median(resident[quarter:2*quarter]), median(resident[len(resident)-quarter:])
	if late > early*soakGrowthLimit {
		return fmt.Errorf("resident memory grew from %.1f to %.1f MB", early, late)
	}
	r.add("second_quarter_resident_mb", lower, early)
	r.add("last_quarter_resident_mb", lower, late)
	r.add("minutes", neither, all.wall/60)
	r.add("allocations", neither, all.allocations)
	r.add("applications", neither, float64(applications))
	r.add("reloads", neither, float64(len(resident)))
	return nil
}
