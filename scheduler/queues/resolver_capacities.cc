#include <algorithm>

#include "scheduler/model/text.h"
#include "scheduler/queues/blame.h"
#include "scheduler/queues/resolver.h"

namespace bobbin::scheduler {
namespace {

const CapacityValue kNoCapacity;

const CapacityValue& or_nothing(const std::optional<CapacityValue>& value) { return value ? *value : kNoCapacity; }

/// "[memory=1w,vcores=1w]" is the weight 1.
std::optional<float> uniform_weight(const CapacityVector& vector) {
  if (vector.single_unit() != CapacityUnit::kWeight) return std::nullopt;
  if (std::ranges::count(std::span(vector.amounts).first(vector.size), vector.amounts[0]) != vector.size) return {};
  return vector.amounts[0];
}

CapacityMode mode_of_vector(const CapacityVector& vector) {
  if (vector.empty()) return CapacityMode::kUnknown;
  const std::optional<CapacityUnit> unit = vector.single_unit();
  if (!unit) return CapacityMode::kMixed;
  if (unit == CapacityUnit::kAbsolute) return CapacityMode::kAbsolute;
  return unit == CapacityUnit::kWeight ? CapacityMode::kWeight : CapacityMode::kPercentage;
}

/// A leaf of a managed parent is shown in all of its parent's partitions, with nothing where its template is silent.
void add_empty_capacities(Queue& leaf, const Queue& parent, const ResourceTypes& types) {
  for (const QueueCapacity& above : parent.capacities.rows()) {
    if (leaf.capacities.contains(above.partition)) continue;
    QueueCapacity& row = leaf.capacities.add(above.partition);
    row.configured = false;
    row.vector = CapacityVector::uniform(0, CapacityUnit::kPercent, types.size());
  }
}

/// As a capacity is written: "[memory=3072,vcores=3]".
std::string absolute_text(const Resource& resource, const ResourceTypes& types) {
  std::string text = "[memory=" + std::to_string(resource.memory_mb());
  for (std::size_t type = kVcores; type < types.size(); ++type) {
    text.append(",").append(types.list[type].name).append("=").append(std::to_string(resource[type]));
  }
  return text + "]";
}

}  // namespace

void Resolver::resolve_capacities(Queue& queue, const Queue* parent) {
  const QueueSettings& settings = *queue.settings;
  queue.capacities.reserve(settings.partitions.size());
  queue.capacities.add(kDefaultPartition) = configured_capacity(settings, kDefaultPartition);
  for (const auto& [label, unused] : settings.partitions) {
    if (label.empty()) continue;
    const PartitionKey partition = partitions_.find(label);
    queue.capacities.add(partition) = configured_capacity(settings, partition);
  }
  queue.max_am_percent = queue.capacity(kDefaultPartition).max_am_percent;
  if (parent == nullptr) add_root_capacities(queue);
  for (QueueCapacity& row : queue.capacities.rows()) resolve_absolute_bounds(queue, row, parent);
  if (parent != nullptr && queue.creation == CreationMethod::kFlexible) add_default_weights(queue, *parent);
  if (parent != nullptr && queue.creation == CreationMethod::kLegacy)
    add_empty_capacities(queue, *parent, spec_.resource_types);
  resolve_mode(queue, parent);
  if (queue.kind == QueueKind::kManagedParent) resolve_leaf_template(queue);
}

QueueCapacity Resolver::configured_capacity(const QueueSettings& settings, PartitionKey partition) const {
  const PartitionSettings& written = settings.partition(partitions_.name(partition));
  const CapacityValue& capacity = or_nothing(written.capacity);
  const CapacityValue& maximum = or_nothing(written.maximum);
  const float queue_am_percent = settings.partition("").max_am_percent.value_or(spec_.queue_defaults.max_am_percent);

  QueueCapacity row{.partition = partition, .written_absolute = capacity.absolute.has_value()};
  row.capacity = capacity.percent.value_or(0) / 100;
  row.maximum = row.configured_maximum = maximum.percent.value_or(100) / 100;
  row.weight = uniform_weight(capacity.vector).value_or(capacity.weight.value_or(-1));
  row.max_am_percent = written.max_am_percent.value_or(queue_am_percent);
  row.configured_min = capacity.absolute.value_or(Resource());
  row.configured_max = maximum.absolute.value_or(Resource());
  row.vector = capacity.vector;
  row.maximum_vector = maximum.vector.empty()
                           ? CapacityVector::uniform(0, CapacityUnit::kAbsolute, spec_.resource_types.size())
                           : maximum.vector;
  return row;
}

/// The root has the whole of every label that any key gives a capacity setting to, even a key of no listed queue.
void Resolver::add_root_capacities(Queue& root) const {
  for (const std::string& label : spec_.labels_with_settings) {
    const PartitionKey partition = partitions_.find(label);
    root.capacities.add(partition) = configured_capacity(*root.settings, partition);
  }
  for (QueueCapacity& row : root.capacities.rows()) {
    row.capacity = 1;
    if (row.partition != kDefaultPartition) row.maximum = row.configured_maximum = 1;
    row.vector = row.maximum_vector = CapacityVector::uniform(100, CapacityUnit::kPercent, spec_.resource_types.size());
  }
}

/// A flexibly created queue weighs 1 unless its template says otherwise.
void Resolver::add_default_weights(Queue& queue, const Queue& parent) const {
  const std::size_t types = spec_.resource_types.size();
  for (QueueCapacity& row : queue.capacities.rows()) {
    if (!row.vector.empty()) continue;
    row.weight = 1;
    row.vector = CapacityVector::uniform(1, CapacityUnit::kWeight, types);
    row.maximum_vector = CapacityVector::uniform(100, CapacityUnit::kPercent, types);
  }
  if (!spec_.legacy_queue_mode) return;
  for (const QueueCapacity& above : parent.capacities.rows()) {
    const bool configured = queue.capacities.contains(above.partition);
    QueueCapacity& row = queue.capacities.add(above.partition);
    row.configured = configured;
    if (row.weight == -1) row.weight = 1;
  }
}

void Resolver::resolve_absolute_bounds(const Queue& queue, QueueCapacity& row, const Queue* parent) {
  const std::string& label = partitions_.name(row.partition);
  const ResourceTypes& types = spec_.resource_types;
  const auto exceeds = [&](const Resource& amount, const Resource& bound) {
    return !bound.is_zero() && spec_.calculator.compare(partitions_.cluster_total, amount, bound) > 0;
  };
  if (parent != nullptr) {
    const Resource& parent_max = parent->capacity(row.partition).configured_max;
    if (exceeds(row.configured_max, parent_max)) {
      refuse(queue, partition_setting(label, "maximum-capacity"),
             types.describe(row.configured_max) + " is more than the maximum of " + parent->path + ", " +
                 types.describe(parent_max) + "; lower it, or raise the parent's");
    }
    if (row.configured_max.is_zero() && !row.configured_min.is_zero()) row.configured_max = parent_max;
  }
  if (exceeds(row.configured_min, row.configured_max)) {
    refuse(queue, partition_setting(label, "capacity"),
           types.describe(row.configured_min) + " is more than the queue's maximum, " +
               types.describe(row.configured_max) + "; lower it, or raise maximum-capacity");
  }
}

void Resolver::resolve_mode(Queue& queue, const Queue* parent) {
  const QueueCapacity& first = queue.capacity(kDefaultPartition);
  if (!spec_.legacy_queue_mode) {
    queue.mode = mode_of_vector(first.vector);
    return;
  }
  const bool absolute = first.written_absolute;
  const CapacityMode relative = first.weight == -1 ? CapacityMode::kPercentage : CapacityMode::kWeight;
  queue.mode = absolute ? CapacityMode::kAbsolute : relative;

  if (parent == nullptr || queue.settings->defective()) return;
  for (const auto& [label, unused] : queue.settings->partitions) {
    const PartitionKey partition = partitions_.find(label);
    if (queue.capacity(partition).written_absolute != absolute) {
      refuse(queue, partition_setting(label, "capacity"),
             "a queue's capacities must be absolute resources in all of its partitions or in none; write this one "
             "like its default partition's, or set legacy-queue-mode.enabled to false");
    } else if (absolute && !parent->settings->defective() && !parent->capacities.contains(partition)) {
      refuse(queue, partition_setting(label, "capacity"),
             std::string(parent->path).append(" has no capacity").append(for_label(label)).append("; give it one"));
    }
  }
}

void Resolver::resolve_leaf_template(Queue& queue) {
  const QueueSettings& written = spec_.queue(queue.path).template_of(TemplateKind::kLegacyLeaf);
  queue.leaf_template.add(kDefaultPartition) = configured_capacity(written, kDefaultPartition);
  for (const auto& [label, settings] : written.partitions) {
    const PartitionKey partition = partitions_.find(label);
    const QueueCapacity& row = queue.leaf_template.add(partition) = configured_capacity(written, partition);
    if (queue.settings->defective()) continue;

    std::string cause;
    if (queue.accesses_every_partition ? !queue.capacities.contains(partition) : !queue.can_access(partition)) {
      cause.append(queue.path).append(" has no capacity").append(for_label(label));
      cause.append(" to hand to its leaves; give it access to the label and a capacity there");
    } else if (queue.mode != CapacityMode::kAbsolute && !row.configured_min.is_zero()) {
      cause.append("absolute resources need a parent that has them, but ").append(queue.path);
      cause.append(" does not; use a percentage here");
    } else if (queue.mode == CapacityMode::kAbsolute && spec_.legacy_queue_mode && row.capacity > 0) {
      const double fraction = static_cast<double>(settings.capacity->percent.value_or(0)) / 100;
      cause.append("a percentage does not act under ")
          .append(queue.path)
          .append(", which has absolute resources; use ");
      cause.append(absolute_text(scale_down(queue.capacity(partition).configured_min, fraction), spec_.resource_types));
    }
    if (cause.empty()) continue;
    const std::string name = partition_setting(label, "capacity");
    const SettingText* text = written.text(name);
    problems_.push_back(text != nullptr ? blame(*text, std::move(cause))
                                        : blame(queue, std::string("leaf-queue-template.").append(name), cause));
  }
}

}  // namespace bobbin::scheduler
