#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <string_view>

#include "conf/site/resource_spec.h"
#include "scheduler/model/resource.h"
#include "webapp/format/writer.h"

namespace bobbin::webapp {

/// Writes resources in Hadoop's long form. They make up most of a big document and few of them differ, so each is
/// spelled once and copied from then on.
class ResourceWriter {
 public:
  ResourceWriter(Writer& out, const conf::ResourceSpec& spec) : out_(out), spec_(spec) {}

  void write(std::string_view name, const Resource& resource);
  /// Hadoop shows an absolute capacity that was never configured with the cluster's allocation bounds attached.
  void write_configured(std::string_view name, const Resource& resource);
  /// As a map from type to amount.
  void write_entries(std::string_view name, const Resource& resource);
  void write_fields(const Resource& resource) { spell(resource, false); }

 private:
  struct Hash {
    std::size_t operator()(const Resource& resource) const;
  };

  void spell(const Resource& resource, bool with_bounds);

  Writer& out_;
  const conf::ResourceSpec& spec_;
  boost::unordered_flat_map<Resource, Writer::Span, Hash> spelled_;
  Writer::Span unconfigured_;
};

}  // namespace bobbin::webapp
