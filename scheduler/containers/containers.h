#pragma once

#include "scheduler/state/state.h"

namespace bobbin::scheduler {

/// Puts a new container on its node and in its application's list. The caller books it.
ContainerKey add_container(State& state, Container container);

// `Scheduler` has the contracts of these.
void prefetch_release(const State& state, ContainerKey key);
void release_container(State& state, ContainerKey key);
void finish_container(State& state, ContainerKey key);
void grow_container(State& state, ContainerKey key, const Resource& size);
void shrink_container(State& state, ContainerKey key, const Resource& size);

/// Changes a held container's size, on its node and in the ledger.
void resize_container(State& state, ContainerKey key, const Resource& change);

/// Releases a container that is still held, and says why.
void end_container(State& state, ContainerKey key, Event::Kind why);
/// Kills a held container. With lazy preemption it is only marked killable.
void preempt(State& state, ContainerKey key);
void set_killable(State& state, ContainerKey key, bool killable);

}  // namespace bobbin::scheduler
