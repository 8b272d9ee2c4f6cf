#pragma once

#include <optional>

#include "scheduler/model/blocker.h"
#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// What counts against the queue's maximum. For a parent that leaves out killable containers.
Resource committed_use(const State& state, QueueKey queue, PartitionKey partition);

/// How much the queue may use in all, given the limit that its parent passed down. Borrowing ignores that, and the
/// queue's maximum too unless `borrowing-obeys-limits` is on.
Resource queue_limit(const State& state, QueueKey queue, Lane lane, const Resource& passed);

/// What a parent can still hand out, given the limit that was passed to it.
Resource room_for_children(const State& state, QueueKey parent, PartitionKey partition, const Resource& passed);
/// The limit to pass to a child: what it has, and that room.
Resource limit_for_child(const State& state, QueueKey child, PartitionKey partition, const Resource& room);
/// The limit that reaches `queue` if the root is passed `total` and no sibling holds room back.
Resource limit_passed_to(const State& state, QueueKey queue, PartitionKey partition, const Resource& total);
/// What a leaf keeps of a limit that was passed to it. It is held to the default partition's maximum, whichever
/// partition it came from.
Resource limit_to_remember(const State& state, QueueKey leaf, const Resource& passed);

/// A queue is open while it is below its limit, or would be without the `reserved` room that it could give up.
std::optional<Blocker> check_queue_open(const State& state, QueueKey queue, PartitionKey partition,
                                        const Resource& limit, const Resource& reserved);
/// Whether `size` more keeps the leaf and its ancestors within their maximums in every counted type. This is stricter
/// than the limits passed down, which compare dominant shares.
std::optional<Blocker> check_maximums(const State& state, QueueKey leaf, Lane lane, const Resource& size);

}  // namespace bobbin::scheduler
