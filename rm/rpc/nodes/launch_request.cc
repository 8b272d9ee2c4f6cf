#include "rm/rpc/nodes/launch_request.h"

#include "rm/proto/schema/launch.pb.h"
#include "rm/rpc/protocols/records.h"
#include "rm/security/credentials.h"

namespace bobbin::rpc {
namespace {

void write_url(const proto::URLProto::Out& out, const core::LocalResource& file) {
  if (!file.scheme.empty()) out.scheme(file.scheme);
  if (!file.user_info.empty()) out.user_info(file.user_info);
  if (!file.host.empty()) out.host(file.host);
  out.port(file.port);
  out.file(file.file);
}

void write_local_resource(const proto::StringLocalResourceMapProto::Out& entry, const core::LocalResource& file) {
  entry.key(file.name);
  const auto out = entry.value();
  write_url(out.resource(), file);
  out.size(file.size);
  out.timestamp(file.timestamp);
  out.type(same_number<proto::LocalResourceTypeProto>(file.type));
  out.visibility(same_number<proto::LocalResourceVisibilityProto>(file.visibility));
  if (!file.pattern.empty()) out.pattern(file.pattern);
}

void write_pair(const auto& out, const std::pair<std::string, std::string>& pair) {
  out.key(pair.first);
  out.value(pair.second);
}

// The submitted bytes go first and whole, with whatever fields they hold. A later variable, or later tokens, win.
void write_launch_context(const proto::ContainerLaunchContextProto::Out& out, const service::MasterLaunch& launch,
                          std::string_view credentials) {
  const core::LaunchContext& context = *launch.context;
  out.merge(context.encoded);
  for (const auto& file : context.local_resources) write_local_resource(out.local_resources(), file);
  for (const auto& data : context.service_data) write_pair(out.service_data(), data);
  for (const auto& command : context.commands) out.command(command);
  for (const auto& variable : context.environment) write_pair(out.environment(), variable);
  for (const auto& variable : launch.environment) write_pair(out.environment(), variable);
  out.tokens(credentials);
}

}  // namespace

Result<std::string> encode_start(const service::MasterLaunch& launch) {
  const core::LaunchContext& context = *launch.context;
  // This cannot throw: the same bytes were read when they were submitted.
  const proto::ContainerLaunchContextProto::In submitted(context.encoded);
  auto credentials = security::Credentials::parse(submitted.has_tokens() ? submitted.tokens() : context.credentials);
  if (!credentials) return credentials.error();
  credentials->add(launch.master_token);

  proto::Buffer buffer;
  {
    const auto out = proto::StartContainersRequestProto::Out(buffer).start_container_request();
    write_launch_context(out.container_launch_context(), launch, credentials->serialize());
    write_token(out.container_token(), launch.container_token);
  }
  return std::string(buffer.view());
}

std::string encode_stop(const ContainerId& id) {
  proto::Buffer buffer;
  write(proto::StopContainersRequestProto::Out(buffer).container_id(), id);
  return std::string(buffer.view());
}

}  // namespace bobbin::rpc
