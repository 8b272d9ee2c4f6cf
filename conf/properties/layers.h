#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "conf/properties/properties.h"
#include "conf/properties/property_file.h"
#include "scheduler/model/names.h"

namespace bobbin::conf {

/// Settings piled up as Hadoop does it: a later one wins unless an earlier one is final, an empty one changes nothing,
/// and a deprecated key stands for its successor.
class Layers {
 public:
  /// Sets a key for good, even if it is final already.
  void override_with(std::string_view key, const std::string& value, const Origin& origin);
  /// Warns of each setting that loses to a different value.
  void add(std::span<const Setting> settings, Problems& problems);

  /// Whether a setting of this key would meet an earlier one.
  bool has_say_in(std::string_view key) const;
  /// What adding a large file would give, from what it gives `alone` and those of its settings that this has a say in.
  Properties under(Properties alone, std::span<const Setting> contested, Problems& problems) &&;

  const Properties& properties() const& { return properties_; }
  Properties properties() && { return std::move(properties_); }

 private:
  Properties properties_;
  /// Where each final key was made so; empty for an override.
  TextMap<Origin> finals_;
};

}  // namespace bobbin::conf
