// The clusters under test: their nodes, queue trees and applications.

package main

import (
	"fmt"
	"time"
)

type resources struct{ memoryMB, vcores int64 }

func (r resources) encode() message { return message{}.int(1, r.memoryMB).int(2, r.vcores) }

const label = "fast"

var (
	nodeSize   = resources{32 << 10, 32}
	mixedSizes = []resources{
		{1 << 10, 1}, {2 << 10, 1}, {4 << 10, 2}, {2 << 10, 4}, {4 << 10, 4}, {3 << 10, 2}, {8 << 10, 4},
	}
)

type shape struct {
	nodes, apps, users int
	fanOut             []int  // children per queue, level by level
	mixed              bool   // dominant-resource fairness, two partitions, mixed sizes and held-back apps
	finishPerBeat      int    // containers that one heartbeat reports as finished
	async              bool   // schedule on a thread of its own, not on heartbeats
	jvm                string // Hadoop's options beyond jvmOptions

	beatInterval  time.Duration // nodes and apps call this often; with 0, as fast as the server refills the cluster
	finishEvery   int           // only one heartbeat in so many finishes containers; 0 is each
	hostsAsked    int           // how many hosts each app names
	reserves      bool          // some apps want half a node at a time, which only a reservation gets them
	preempts      bool          // some apps never give containers back, and the others' demand comes and goes
	createsLeaves bool          // no file lists the leaves; submissions create them
	recovers      bool          // the server keeps its state on disk
	scheduler     properties    // more keys of capacity-scheduler.xml, without their prefix
}

// eagerJIT adds compiler threads, which shortens the warm-up on a machine with few cores.
const eagerJIT = " -XX:CICompilerCount=9"

var (
	idleShape  = shape{nodes: 3, fanOut: []int{1}, jvm: "-Xmx1g"}
	smallShape = shape{nodes: 100, apps: 50, users: 10, fanOut: []int{10}, finishPerBeat: 4,
		async: true, jvm: "-Xmx1g" + eagerJIT}
	largeShape = shape{nodes: 5_000, apps: 2_000, users: 200, fanOut: []int{10, 10, 10},
		mixed: true, finishPerBeat: 1, jvm: "-Xmx4g" + eagerJIT}
	hugeShape = shape{nodes: 50_000, apps: 20_000, users: 2_000, fanOut: []int{10, 25, 40},
		mixed: true, finishPerBeat: 1, jvm: "-Xmx12g" + eagerJIT}
)

// with returns a changed copy.
func (s shape) with(change func(*shape)) shape {
	change(&s)
	return s
}

func (s shape) leaves() int {
	count := 1
	for _, children := range s.fanOut {
		count *= children
	}
	return count
}

// queueName is unique across the tree, so that no short name is ambiguous.
func queueName(level, index int) string { return fmt.Sprintf("%c%d", 'a'+level, index) }

func (s shape) leafPath(leaf int) string {
	path, below := "root", s.leaves()
	for level, children := range s.fanOut {
		below /= children
		path += "." + queueName(level, leaf/below)
	}
	return path
}

func (s shape) heldByUserLimit(leaf int) bool { return s.mixed && leaf%4 == 1 }
func (s shape) heldByMaximum(leaf int) bool   { return s.mixed && leaf%4 == 3 }

// partition places every fifth node, and the apps of every fifth leaf, under the label.
func (s shape) partition(index int) string {
	if s.mixed && index%5 == 4 {
		return label
	}
	return ""
}

// hoards says whether the app's containers run until they are preempted.
func (s shape) hoards(app int) bool { return s.preempts && s.appLeaf(app)%4 == 0 }

// hostsOf names nodes of the app's partition, spread over the cluster.
func (s shape) hostsOf(app int) (hosts []string) {
	for node := app * 7919; len(hosts) < s.hostsAsked; node += 131 {
		if s.partition(node%s.nodes) == s.partition(s.appLeaf(app)) {
			hosts = append(hosts, nodeHost(node%s.nodes))
		}
	}
	return hosts
}

func (s shape) appLeaf(app int) int { return app % s.leaves() }

// appUser gives the apps of one leaf different users.
func (s shape) appUser(app int) int {
	if s.leaves() == 1 {
		return app % s.users
	}
	return (app + app/s.leaves()) % s.users
}

func (s shape) containerSize(app int) resources {
	if s.reserves && app%8 == 0 {
		return resources{nodeSize.memoryMB / 2, nodeSize.vcores / 2}
	}
	if s.mixed {
		return mixedSizes[app%len(mixedSizes)]
	}
	return mixedSizes[0]
}

func userName(user int) string { return fmt.Sprintf("user%d", user) }

func nodeHost(node int) string { return fmt.Sprintf("127.1.%d.%d", node/250, 1+node%250) }
