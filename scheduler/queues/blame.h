#pragma once

#include <string>
#include <string_view>

#include "scheduler/model/problem.h"
#include "scheduler/queues/queue.h"

namespace bobbin::scheduler {

/// An error about the queue's setting `name`, at the place where that was written. For a setting that was left out, it
/// is at another of the queue's settings.
Problem blame(const Queue& queue, std::string_view name, std::string message);
Problem blame(const SettingText& text, std::string message);

/// For messages: up to six significant digits.
std::string show_number(double number);
/// " for label 'gpu'", or nothing for the default partition.
std::string for_label(std::string_view label);

}  // namespace bobbin::scheduler
