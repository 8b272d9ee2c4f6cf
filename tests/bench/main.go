// Command bench measures a ResourceManager from outside, over Hadoop's RPC and REST. See docs/performance.md.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	minWarmUp, maxWarmUp, window, timeout, soak time.Duration
	overrides                                   properties
	verbose                                     bool
}

type arguments struct {
	options
	command    string
	only, json bool
	workloads  []workload
}

func parseArguments() arguments {
	a := arguments{options: options{overrides: properties{}}}
	flag.StringVar(&a.command, "rm", "", "measure the ResourceManager that this shell `command` runs")
	flag.BoolVar(&a.only, "only", false, "skip Hadoop")
	flag.BoolVar(&a.json, "json", false, "print JSON")
	flag.BoolVar(&a.verbose, "verbose", false, "trace set-up and warm-up on standard error")
	flag.DurationVar(&a.minWarmUp, "warmup", 20*time.Second, "length of the warm-up")
	flag.DurationVar(&a.maxWarmUp, "max-warmup", 5*time.Minute, "limit on the warm-up of a JVM that is still compiling")
	flag.DurationVar(&a.window, "measure", 20*time.Second, "length of the measured window")
	flag.DurationVar(&a.timeout, "timeout", 10*time.Minute, "limit on set-up")
	flag.DurationVar(&a.soak, "soak", time.Hour, "length of the soak workload")
	flag.Func("set", "give every server this `property=value`; repeatable", func(setting string) error {
		key, value, ok := strings.Cut(setting, "=")
		if !ok {
			return errors.New("expected property=value")
		}
		a.overrides[key] = value
		return nil
	})
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: scripts/bench [OPTION ...] [WORKLOAD ...]\nworkloads:", strings.Join(workloadNames(), " "))
		flag.PrintDefaults()
	}
	for flag.Parse(); flag.NArg() > 0; flag.CommandLine.Parse(flag.Args()[1:]) {
		index := slices.Index(workloadNames(), flag.Arg(0))
		if index < 0 {
			exit(2, "unknown workload "+flag.Arg(0))
		}
		a.workloads = append(a.workloads, workloads[index])
	}
	if a.only && a.command == "" {
		exit(2, "--only needs --rm")
	}
	a.maxWarmUp = max(a.maxWarmUp, a.minWarmUp)
	if a.workloads == nil {
		a.workloads = slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool { return w.onRequest })
	}
	return a
}

func exit(status int, reason any) {
	fmt.Fprintln(os.Stderr, "bench:", reason)
	os.Exit(status)
}

func stopServerOnSignal() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		received := <-signals
		if rm := running.Load(); rm != nil {
			rm.stop()
		}
		exit(1, received)
	}()
}

func main() {
	runtime.LockOSThread() // a server is killed when the thread that started it ends
	a := parseArguments()
	stopServerOnSignal()
	if !a.only {
		fetch := exec.Command(hadoopTool("jars"))
		fetch.Stderr = os.Stderr
		if err := fetch.Run(); err != nil {
			exit(1, fmt.Errorf("fetching Hadoop: %w", err))
		}
	}
	failed := false
	measure := func(w workload, t target) *result {
		r := &result{Figures: map[string]float64{}}
		if err := w.run(t, r); err != nil {
			*r = result{Figures: map[string]float64{}, Error: err.Error()}
		}
		failed = failed || r.Error != "" || r.TimedOut != "" && t.command != ""
		return r
	}
	all := map[string]comparison{}
	for _, w := range a.workloads {
		c := comparison{Hadoop: all[w.hadoopRunsAs].Hadoop}
		if !a.only && c.Hadoop == nil {
			c.Hadoop = measure(w, target{"hadoop", "", a.options})
		}
		if a.command != "" {
			c.RM = measure(w, target{"rm", a.command, a.options})
		}
		c.computeRatios()
		if all[w.name] = c; !a.json {
			c.print(w.name)
		}
	}
	if a.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		encoder.Encode(all)
	}
	if failed {
		os.Exit(1)
	}
}
