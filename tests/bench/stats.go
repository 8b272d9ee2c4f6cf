// Medians and percentiles.

package main

import (
	"math/bits"
	"slices"
	"time"
)

const precisionBits = 6

// histogram counts durations in buckets about 1.6% wide.
type histogram struct {
	buckets [64 << precisionBits]int
	count   int
	longest time.Duration
}

func (h *histogram) add(d time.Duration) {
	shift := max(0, bits.Len64(uint64(d))-precisionBits-1)
	h.buckets[shift<<precisionBits+int(d>>shift)]++
	h.count++
	h.longest = max(h.longest, d)
}

func (h *histogram) percentile(p float64) time.Duration {
	seen := 0
	for bucket, count := range h.buckets {
		if seen += count; count > 0 && float64(seen) >= p/100*float64(h.count) {
			shift := max(0, bucket>>precisionBits-1)
			return time.Duration(bucket-shift<<precisionBits) << shift
		}
	}
	return 0
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
