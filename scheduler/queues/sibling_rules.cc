#include "scheduler/queues/sibling_rules.h"

#include <algorithm>
#include <cmath>

#include "scheduler/queues/blame.h"

namespace bobbin::scheduler {
namespace {

/// Percentages may miss their sum by 0.05.
constexpr float kSumTolerance = 0.0005F;
constexpr std::size_t kMaxSiblingsShown = 12;

/// "a=50, b=30w, c unset".
std::string list_capacities(Siblings queues, std::string_view label) {
  const std::string name = partition_setting(label, "capacity");
  std::string list;
  for (const Queue* queue : queues.first(std::min(queues.size(), kMaxSiblingsShown))) {
    const SettingText* text = queue->settings->text(name);
    list.append(list.empty() ? "" : ", ").append(queue->name);
    if (text != nullptr) {
      list.append("=").append(text->value.substr(0, 80));
    } else {
      list.append(queue->creation == CreationMethod::kFlexible ? " created with a weight" : " unset");
    }
  }
  return queues.size() > kMaxSiblingsShown ? list + ", ..." : list;
}

class SiblingCheck {
 public:
  SiblingCheck(const Queue& parent, Siblings children, const SchedulerSpec& spec, const Partitions& partitions,
               Problems& problems)
      : parent_(parent), children_(children), spec_(spec), partitions_(partitions), problems_(problems) {}

  void run() {
    const std::array<const Queue*, 1> alone{&parent_};
    const CapacityMode above = common_mode(parent_, alone);
    const CapacityMode below = common_mode(parent_, children_);
    const bool is_root = parent_.depth == 0;
    const bool any_absolute = above == CapacityMode::kAbsolute || below == CapacityMode::kAbsolute;
    if (below == CapacityMode::kMixed) {
      refuse_modes("mix percentages, weights and absolute resources, between them or between labels");
    } else if (above == CapacityMode::kMixed && !is_root) {
      problems_.push_back(blame(parent_, "capacity",
                                "a parent must use percentages or weights for all of its labels alike; use one kind, "
                                "or set legacy-queue-mode.enabled to false"));
    } else if (any_absolute && above != below && !is_root) {
      refuse_modes("must use absolute resources if and only if it does");
    } else {
      for (const QueueCapacity& row : parent_.capacities.rows()) {
        if (any_absolute) check_absolute_sum(row);
        if (below == CapacityMode::kPercentage) check_percentage_sum(row, above == CapacityMode::kPercentage);
      }
    }
  }

 private:
  void refuse_modes(const std::string& cause) {
    refuse("", cause, "use one kind, or set legacy-queue-mode.enabled to false");
  }

  void refuse(std::string_view label, const std::string& cause, const std::string& remedy) {
    problems_.push_back(blame(parent_, "queues",
                              "the capacities of the children of " + parent_.path + for_label(label) + " " + cause +
                                  " (" + list_capacities(children_, label) + "); " + remedy));
  }

  void check_absolute_sum(const QueueCapacity& row) {
    Resource sum;
    for (const Queue* child : children_) sum += child->capacity(row.partition).configured_min;
    if (row.configured_min.is_zero()) return;
    if (spec_.calculator.compare(partitions_[row.partition].total, row.configured_min, sum) >= 0) return;
    refuse(partitions_.name(row.partition),
           "add up to " + spec_.resource_types.describe(sum) + ", more than its own " +
               spec_.resource_types.describe(row.configured_min),
           "lower theirs, or raise its capacity");
  }

  void check_percentage_sum(const QueueCapacity& row, bool parent_is_percentage) {
    float sum = 0;
    for (const Queue* child : children_) sum += child->capacity(row.partition).capacity;
    const std::string& label = partitions_.name(row.partition);
    const bool zero_matters = parent_is_percentage && !parent_.settings->allow_zero_capacity_sum.value_or(false);
    if (!(std::abs(1 - sum) > kSumTolerance)) {
      if (zero_matters && row.capacity <= 0) {
        refuse(label, "add up to 100, but its own is 0", "give it a capacity, or set its allow-zero-capacity-sum");
      }
    } else if (sum > kSumTolerance) {
      refuse(label, "add up to " + show_number(sum * 100) + ", not 100", "change them so that they make 100");
    } else if (zero_matters && row.capacity > kSumTolerance) {
      refuse(label, "add up to 0, not 100", "share 100 out among them, or set its allow-zero-capacity-sum");
    }
  }

  const Queue& parent_;
  Siblings children_;
  const SchedulerSpec& spec_;
  const Partitions& partitions_;
  Problems& problems_;
};

}  // namespace

CapacityMode common_mode(const Queue& parent, Siblings queues) {
  bool percentage = false;
  bool weight = false;
  bool absolute = false;
  for (const Queue* queue : queues) {
    for (const QueueCapacity& above : parent.capacities.rows()) {
      const QueueCapacity& row = queue->capacity(above.partition);
      weight |= row.weight >= 0;
      absolute |= row.written_absolute;
      // Hadoop overlooks any percentage that comes before an absolute capacity.
      percentage = !row.written_absolute && (percentage || row.capacity > 0);
    }
  }
  if (static_cast<int>(percentage) + static_cast<int>(weight) + static_cast<int>(absolute) > 1) {
    return CapacityMode::kMixed;
  }
  if (weight || queues.empty()) return CapacityMode::kWeight;
  return absolute ? CapacityMode::kAbsolute : CapacityMode::kPercentage;
}

void check_siblings(const Queue& parent, Siblings children, const SchedulerSpec& spec, const Partitions& partitions,
                    Problems& problems) {
  if (!spec.legacy_queue_mode || children.empty()) return;
  // An unreadable capacity has its own message, and would only spoil the sums.
  const auto unreadable = [](const Queue* queue) {
    return std::ranges::any_of(queue->settings->texts, [](const SettingText& text) {
      return !text.defect.empty() && (text.name() == "capacity" || text.name().ends_with(".capacity"));
    });
  };
  if (unreadable(&parent) || std::ranges::any_of(children, unreadable)) return;
  SiblingCheck(parent, children, spec, partitions, problems).run();
}

}  // namespace bobbin::scheduler
