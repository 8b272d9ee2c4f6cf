// The table of workloads.

package main

import "time"

type workload struct {
	name string
	run  func(target, *result) error
	// hadoopRunsAs names a workload that is the same to Hadoop, whose result is taken over if the run has one.
	hadoopRunsAs string
	// onRequest keeps it out of a run that names no workload.
	onRequest bool
}

var (
	fullShape     = largeShape.with(func(s *shape) { s.beatInterval, s.finishEvery = time.Second, 101 })
	localityShape = largeShape.with(func(s *shape) { s.hostsAsked = 8 })
	reserveShape  = largeShape.with(func(s *shape) { s.reserves = true })
	preemptShape  = largeShape.with(func(s *shape) { s.beatInterval, s.preempts = time.Second, true })

	immediateShape = largeShape.with(func(s *shape) { s.async = true })
	packingShape   = largeShape.with(func(s *shape) { s.scheduler = properties{"node-order": "pack"} })
	// The quota is about a user's equal share, so it binds for some and not for others.
	quotasShape = largeShape.with(func(s *shape) {
		s.scheduler = properties{"root.user-quota.*.maximum-resources": "[memory=786432]"}
	})

	siblingsShape = shape{nodes: 2_000, apps: 10_000, users: 1_000, fanOut: []int{10_000}, finishPerBeat: 4,
		createsLeaves: true, jvm: largeShape.jvm}
)

// crowdShape has one leaf whose users share it equally, so that most applications wait for the user limit.
func crowdShape(order string) shape {
	return siblingsShape.with(func(s *shape) {
		s.fanOut, s.createsLeaves = []int{1}, false
		s.scheduler = properties{"root.a0.ordering-policy": order, "root.a0.minimum-user-limit-percent": 0.1}
	})
}

var workloads = []workload{
	{name: "start", run: startWorkload},
	{name: "small", run: churnWorkload(smallShape, measureChurn)},
	{name: "large", run: churnWorkload(largeShape, measureChurn)},
	{name: "huge", run: churnWorkload(hugeShape, measureChurn), onRequest: true},
	{name: "reload", run: reloadWorkload},
	{name: "rest", run: restWorkload},
	{name: "full", run: churnWorkload(fullShape, measureClocked)},
	{name: "locality", run: churnWorkload(localityShape, measureChurn)},
	{name: "reservations", run: churnWorkload(reserveShape, measureReserving)},
	{name: "preemption", run: churnWorkload(preemptShape, measureClocked)},
	{name: "fifo", run: churnWorkload(crowdShape("fifo"), measureChurn)},
	{name: "fair", run: churnWorkload(crowdShape("fair"), measureChurn)},
	{name: "siblings", run: churnWorkload(siblingsShape, measureChurn)},
	{name: "join", run: joinWorkload},
	{name: "short", run: shortWorkload},
	{name: "immediate", run: churnWorkload(immediateShape, measureChurn)},
	{name: "quotas", run: churnWorkload(quotasShape, measureChurn), hadoopRunsAs: "large"},
	{name: "packing", run: churnWorkload(packingShape, measureChurn), hadoopRunsAs: "large"},
	{name: "watched", run: churnWorkload(largeShape, measureWatched)},
	{name: "soak", run: soakWorkload, onRequest: true},
}

func workloadNames() (names []string) {
	for _, w := range workloads {
		names = append(names, w.name)
	}
	return names
}
