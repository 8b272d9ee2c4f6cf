// The configuration files that every server is given.

package main

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	capacityPrefix = "yarn.scheduler.capacity."
	adminUser      = "admin"
)

type properties map[string]any

type ports struct{ client, scheduler, tracker, admin, rest int }

func coreSite(s shape, dir string) properties {
	groups := []string{"dr.who=", adminUser + "=bench"}
	for user := range s.users {
		groups = append(groups, userName(user)+"=bench")
	}
	return properties{
		"hadoop.tmp.dir": dir,
		"hadoop.user.group.static.mapping.overrides": strings.Join(groups, ";"),
		"ipc.client.idlethreshold":                   100_000,
	}
}

func yarnSite(s shape, dir string, at ports) properties {
	const rm = "yarn.resourcemanager."
	address := func(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }
	p := properties{
		rm + "hostname":                 "127.0.0.1",
		rm + "address":                  address(at.client),
		rm + "scheduler.address":        address(at.scheduler),
		rm + "resource-tracker.address": address(at.tracker),
		rm + "admin.address":            address(at.admin),
		rm + "webapp.address":           address(at.rest),

		rm + "scheduler.client.thread-count":        2,
		rm + "resource-tracker.client.thread-count": 2,

		"yarn.node-labels.enabled":           s.mixed,
		"yarn.node-labels.fs-store.root-dir": "file://" + filepath.Join(dir, "labels"),

		// Heartbeats follow the server's pace, so a slow server must not take the nodes for dead.
		"yarn.scheduler.skip.node.multiplier": 600,
	}
	if s.recovers {
		p[rm+"recovery.enabled"] = true
		p[rm+"store.class"] = "org.apache.hadoop.yarn.server.resourcemanager.recovery.FileSystemRMStateStore"
		p[rm+"fs.state-store.uri"] = "file://" + filepath.Join(dir, "state")
	}
	if s.reserves {
		p["yarn.scheduler.maximum-allocation-mb"] = nodeSize.memoryMB
		p["yarn.scheduler.maximum-allocation-vcores"] = nodeSize.vcores
	}
	if s.preempts {
		const preemption = rm + "monitor.capacity.preemption."
		p[rm+"scheduler.monitor.enable"] = true
		p[preemption+"monitoring_interval"] = 1000
		p[preemption+"max_wait_before_kill"] = 1000
		p[preemption+"natural_termination_factor"] = 1
		p[preemption+"select_based_on_reserved_containers"] = true
	}
	return p
}

func schedulerSettings(s shape) properties {
	calculator := "DefaultResourceCalculator"
	if s.mixed {
		calculator = "DominantResourceCalculator"
	}
	return properties{
		"resource-calculator":            "org.apache.hadoop.yarn.util.resource." + calculator,
		"maximum-applications":           1_000_000,
		"maximum-am-resource-percent":    1,
		"schedule-asynchronously.enable": s.async,

		"per-node-heartbeat.multiple-assignments-enabled":  true,
		"per-node-heartbeat.maximum-container-assignments": -1,
		"per-node-heartbeat.maximum-offswitch-assignments": 1_000,
	}
}

// capacityScheduler describes the queue tree. Siblings have equal shares, except that shift
// percentage points move from the second leaf to the first.
func capacityScheduler(s shape, shift float64) properties {
	p := properties{}
	for key, value := range schedulerSettings(s) {
		p[capacityPrefix+key] = value
	}
	for key, value := range s.scheduler {
		p[capacityPrefix+key] = value
	}
	setForPartitions := func(path, key string, value float64) {
		p[capacityPrefix+path+"."+key] = value
		if s.mixed {
			p[capacityPrefix+path+".accessible-node-labels."+label+"."+key] = value
		}
	}
	setForPartitions("root", "capacity", 100)
	if s.createsLeaves {
		p[capacityPrefix+"root.auto-queue-creation-v2.enabled"] = true
		p[capacityPrefix+"root.auto-queue-creation-v2.max-queues"] = 2 * s.leaves()
		return p
	}
	paths := []string{"root"}
	for level, count := range s.fanOut {
		var children []string
		for _, parent := range paths {
			var names []string
			for range count {
				name := queueName(level, len(children))
				names, children = append(names, name), append(children, parent+"."+name)
				setForPartitions(parent+"."+name, "capacity", 100/float64(count))
			}
			p[capacityPrefix+parent+".queues"] = strings.Join(names, ",")
		}
		paths = children
	}
	for leaf, path := range paths {
		p[capacityPrefix+path+".user-limit-factor"] = 100
		if s.heldByUserLimit(leaf) {
			p[capacityPrefix+path+".user-limit-factor"] = 0.25
		}
		if s.heldByMaximum(leaf) {
			setForPartitions(path, "maximum-capacity", 110/float64(len(paths)))
		}
	}
	if shift != 0 {
		setForPartitions(paths[0], "capacity", s.leafCapacity()+shift)
		setForPartitions(paths[1], "capacity", s.leafCapacity()-shift)
	}
	return p
}

// leafCapacity is a leaf's percentage of its parent.
func (s shape) leafCapacity() float64 { return 100 / float64(s.fanOut[len(s.fanOut)-1]) }

func fileOfProperty(key string) string {
	switch {
	case strings.HasPrefix(key, capacityPrefix):
		return "capacity-scheduler.xml"
	case strings.HasPrefix(key, "yarn."):
		return "yarn-site.xml"
	}
	return "core-site.xml"
}

// writeConfig replaces one file atomically, after applying the overrides that belong in it.
func writeConfig(dir, name string, p, overrides properties) error {
	for key, value := range overrides {
		if fileOfProperty(key) == name {
			p[key] = value
		}
	}
	var keys []string
	for key := range p {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	text := bytes.NewBufferString("<?xml version=\"1.0\"?>\n<configuration>\n")
	for _, key := range keys {
		text.WriteString("  <property><name>")
		xml.EscapeText(text, []byte(key))
		text.WriteString("</name><value>")
		xml.EscapeText(text, fmt.Append(nil, p[key]))
		text.WriteString("</value></property>\n")
	}
	text.WriteString("</configuration>\n")
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path+".part", text.Bytes(), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}
