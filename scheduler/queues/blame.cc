#include "scheduler/queues/blame.h"

#include <array>
#include <charconv>

#include "scheduler/model/text.h"

namespace bobbin::scheduler {

Problem blame(const SettingText& text, std::string message) {
  return {.origin = text.origin, .key = text.key, .message = std::move(message)};
}

Problem blame(const Queue& queue, std::string_view name, std::string message) {
  if (const SettingText* text = queue.settings->text(name)) return blame(*text, std::move(message));
  const std::vector<SettingText>& texts = queue.settings->texts;
  return {.origin = texts.empty() ? Origin() : texts.front().origin,
          .key = setting_key(queue.path, name),
          .message = std::move(message)};
}

std::string show_number(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 6).ptr};
}

std::string for_label(std::string_view label) { return label.empty() ? "" : " for label " + quote(label); }

}  // namespace bobbin::scheduler
