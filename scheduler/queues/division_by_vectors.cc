#include <algorithm>
#include <cmath>

#include "scheduler/queues/division.h"

namespace bobbin::scheduler {
namespace {

/// Divides a parent's amount of one resource type in one partition. The order of the floating-point steps is Hadoop's:
/// it decides whether a third of 24,576 MB comes to 8,191 or 8,192. Nothing out of nothing is NaN, and ends as 0.
class TypeDivision {
 public:
  TypeDivision(const Family& family, const QueueCapacity& above, std::size_t type)
      : family_(family),
        partition_(above.partition),
        type_(type),
        total_(static_cast<double>(family.partitions[above.partition].total[type])),
        guarantee_(static_cast<double>(above.effective_min[type])),
        ceiling_(static_cast<double>(above.effective_max[type])),
        left_(guarantee_) {}

  void run() {
    double absolute_sum = 0;
    for_each_with(CapacityUnit::kAbsolute, [&](const QueueCapacity& row) { absolute_sum += std::floor(amount(row)); });
    for_each_with(CapacityUnit::kWeight, [&](const QueueCapacity& row) { weight_sum_ += amount(row); });
    // The leaves of a managed parent get their whole guarantee or none.
    if (!managed() && guarantee_ < absolute_sum) {
      absolute_scale_ = static_cast<float>(guarantee_) / static_cast<float>(absolute_sum);
    }
    for (const CapacityUnit unit : {CapacityUnit::kAbsolute, CapacityUnit::kPercent, CapacityUnit::kWeight}) {
      const double pool = left_;
      for_each_with(unit, [&](QueueCapacity& row) { hand_out(row, minimum(row, pool)); });
    }
  }

 private:
  template <typename Visit>
  void for_each_with(CapacityUnit unit, Visit visit) {
    for (const QueueKey child : family_.parent.children) {
      QueueCapacity* row = family_.queues[child].capacities.find(partition_);
      if (row != nullptr && row->configured && !row->vector.empty() && row->vector.units[type_] == unit) visit(*row);
    }
  }

  bool managed() const { return family_.parent.kind == QueueKind::kManagedParent; }
  double amount(const QueueCapacity& row) const { return row.vector.amounts[type_]; }

  /// `pool` is what the earlier units have left.
  double minimum(const QueueCapacity& row, double pool) const {
    const double pool_of_parent = pool / guarantee_;
    const double pool_of_total = guarantee_ / total_ * pool_of_parent;
    const CapacityUnit unit = row.vector.units[type_];
    if (unit == CapacityUnit::kAbsolute) return std::floor(absolute_scale_ * pool_of_parent * amount(row));
    if (unit == CapacityUnit::kPercent) return std::floor(total_ * (pool_of_total * amount(row) / 100));
    const double share = amount(row) / weight_sum_;
    const double exact = share == 1 ? pool : total_ * (pool_of_total * share);
    return std::isnan(exact) ? 0 : std::floor(exact + 0.5);
  }

  double maximum(const QueueCapacity& row) const {
    const double written = row.maximum_vector.amounts[type_];
    const bool percent = row.maximum_vector.units[type_] == CapacityUnit::kPercent;
    const double wanted = std::floor(percent ? total_ * (ceiling_ / total_ * written / 100) : written);
    return wanted == 0 ? ceiling_ : std::min(wanted, ceiling_);
  }

  void hand_out(QueueCapacity& row, double guarantee) {
    const double ceiling = maximum(row);
    if (type_ != kMemory && row.effective_min.memory_mb() == 0) guarantee = 0;
    if (guarantee > ceiling) guarantee = ceiling;
    if (guarantee > left_) guarantee = managed() ? 0 : left_;
    left_ -= guarantee;
    row.effective_min[type_] = to_amount(guarantee);
    row.effective_max[type_] = to_amount(ceiling);
  }

  const Family& family_;
  PartitionKey partition_;
  std::size_t type_;
  double total_;
  double guarantee_;
  double ceiling_;
  double left_;
  double weight_sum_ = 0;
  double absolute_scale_ = 1;
};

}  // namespace

void divide_by_vectors(const Family& family) {
  for (const QueueCapacity& above : family.parent.capacities.rows()) {
    for (std::size_t type = 0; type < family.spec.resource_types.size(); ++type)
      TypeDivision(family, above, type).run();
  }
  for (const QueueKey child : family.parent.children) {
    for (QueueCapacity& row : family.queues[child].capacities.rows()) {
      if (!row.configured) continue;
      const QueueCapacity& above = family.parent.capacity(row.partition);
      derive_fractions(row, above, family.spec.calculator, family.partitions[row.partition].total);
      row.absolute_capacity = row.capacity * above.absolute_capacity;
      row.absolute_maximum =
          (row.maximum > 0 ? row.maximum : std::max(0.0F, row.configured_maximum)) * above.absolute_maximum;
    }
  }
}

}  // namespace bobbin::scheduler
