// Bringing a cluster up on a server: labels, nodes, queues, then apps.

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	setUpWorkers = 32

	// maxConnectedApps fits a limit of 20,000 open files. Further apps register, hang up and ask for nothing.
	maxConnectedApps = 19_000
)

type cluster struct {
	shape
	rm       *server
	allNodes []*node
	allApps  []*app
	ledger   *ledger

	// How far set-up has got.
	nodesJoined, leavesLoaded    int
	nodesRegistered, appsRunning atomic.Int64
}

// launchCluster starts a server with only the first branch of the queue tree. Hadoop recomputes every
// queue for each node that joins, so the rest of the tree is loaded after the nodes.
func (t target) launchCluster(s shape) (*cluster, error) {
	return t.launchClusterWith(s, s.with(func(branch *shape) { branch.fanOut = slices.Repeat([]int{1}, len(s.fanOut)) }))
}

// launchClusterWith starts a server with the queues of first.
func (t target) launchClusterWith(s, first shape) (*cluster, error) {
	c := &cluster{shape: s}
	for i := range s.nodes {
		c.allNodes = append(c.allNodes, newNode(s, i))
	}
	for i := range s.apps {
		c.allApps = append(c.allApps, newApp(s, i))
	}
	c.ledger = newLedger(c.allNodes, s.preempts)
	var err error
	c.rm, err = t.launch(first)
	return c, err
}

func (c *cluster) finish(err *error) {
	c.rm.finish(err)
	for _, a := range c.allApps {
		a.hangUp()
	}
}

func (c *cluster) progress() string {
	return fmt.Sprintf("%d of %d nodes (%d schedulable), %d of %d queues, %d of %d apps, %d containers (%.0f%% full)",
		c.nodesRegistered.Load(), c.nodes, c.nodesJoined, c.leavesLoaded, c.leaves(), c.appsRunning.Load(), c.apps,
		c.ledger.received, 100*c.ledger.fill())
}

func (c *cluster) setUp() error {
	if err := c.rm.awaitReady(c.allNodes[0]); err != nil {
		return err
	}
	c.nodesRegistered.Add(1)
	for _, step := range []func() error{c.labelNodes, c.joinNodes, c.loadQueues, c.startApps} {
		if err := step(); err != nil {
			return err
		}
		c.rm.trace(c.progress())
	}
	return nil
}

func (c *cluster) labelNodes() error {
	if !c.mixed {
		return nil
	}
	exclusive := message{}.bytes(2, message{}.string(1, label).int(2, 1))
	if _, err := c.rm.callOnce(c.rm.admin, adminProtocol, "addToClusterNodeLabels", exclusive); err != nil {
		return err
	}
	var request message
	for _, n := range c.allNodes {
		if n.partition != "" {
			request = request.bytes(1, message{}.bytes(1, n.id).string(2, n.partition))
		}
	}
	_, err := c.rm.callOnce(c.rm.admin, adminProtocol, "replaceLabelsOnNodes", request)
	return err
}

type clusterMetrics struct {
	TotalClusterResourcesAcrossPartition struct{ Memory int64 }
	ContainersReserved                   int
}

func (c *cluster) metrics() (clusterMetrics, error) {
	var body bytes.Buffer
	if err := c.rm.get("/ws/v1/cluster/metrics", &body); err != nil {
		return clusterMetrics{}, err
	}
	var view struct{ ClusterMetrics clusterMetrics }
	err := json.Unmarshal(body.Bytes(), &view)
	return view.ClusterMetrics, err
}

// joinNodes registers the nodes and waits until the scheduler counts them all.
func (c *cluster) joinNodes() error {
	if err := inParallel(c.nodes-1, c.registerShare); err != nil {
		return err
	}
	return c.rm.await(func() error {
		metrics, err := c.metrics()
		if err != nil {
			return err
		}
		c.nodesJoined = int(metrics.TotalClusterResourcesAcrossPartition.Memory / nodeSize.memoryMB)
		if c.nodesJoined != c.nodes {
			return errors.New("totalClusterResourcesAcrossPartition lacks nodes")
		}
		return nil
	})
}

// registerShare leaves out the first node, which awaitReady has registered.
func (c *cluster) registerShare(worker int) error {
	tracker, err := dial(c.rm.tracker, trackerProtocol, adminUser, c.rm.deadline)
	if err != nil {
		return err
	}
	defer tracker.close()
	for i := 1 + worker; i < c.nodes && err == nil; i += setUpWorkers {
		if err = c.allNodes[i].register(tracker); err == nil {
			c.nodesRegistered.Add(1)
		}
	}
	return err
}

func (c *cluster) loadQueues() error {
	if err := c.rm.writeQueues(c.shape, 0); err != nil {
		return err
	}
	if _, err := c.rm.callOnce(c.rm.admin, adminProtocol, "refreshQueues", nil); err != nil {
		return err
	}
	c.leavesLoaded = c.leaves()
	return nil
}

func (c *cluster) startApps() error {
	appsOfUser := make([][]int, c.users)
	for i := range c.allApps {
		appsOfUser[c.appUser(i)] = append(appsOfUser[c.appUser(i)], i)
	}
	return inParallel(c.users, func(worker int) (err error) {
		for user := worker; user < c.users && err == nil; user += setUpWorkers {
			err = c.startAppsOf(user, appsOfUser[user])
		}
		return err
	})
}

func (c *cluster) startAppsOf(user int, indexes []int) error {
	client, err := dial(c.rm.client, clientProtocol, userName(user), c.rm.deadline)
	if err != nil {
		return err
	}
	defer client.close()
	for _, i := range indexes {
		if err := c.allApps[i].submit(client); err != nil {
			return err
		}
	}
	for _, i := range indexes {
		a := c.allApps[i]
		token, err := a.awaitToken(client)
		if err != nil {
			return err
		}
		if err := a.register(c.rm, token); err != nil {
			return err
		}
		if i >= maxConnectedApps {
			a.hangUp()
		}
		c.appsRunning.Add(1)
	}
	return nil
}

// inParallel runs setUpWorkers workers, or fewer if there are fewer items.
func inParallel(items int, work func(worker int) error) error {
	var group sync.WaitGroup
	errs := make([]error, min(items, setUpWorkers))
	for worker := range errs {
		group.Add(1)
		go func() {
			defer group.Done()
			errs[worker] = work(worker)
		}()
	}
	group.Wait()
	return cmp.Or(errs...)
}

// inBackground starts work, and returns the function that waits for it.
func inBackground(work func() error) func() error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	return func() error { return <-done }
}
