#include "rm/thrift/records/launch.h"

#include "rm/proto/schema/launch.pb.h"
#include "rm/security/credentials.h"
#include "rm/thrift/records/common.h"

namespace bobbin::thrift {
namespace {

constexpr int32_t kNoPort = -1;

core::LocalResource read_file(const idl::LocalFile& file) {
  core::LocalResource read{.name = file.name,
                           .scheme = file.scheme,
                           .user_info = file.user_info,
                           .host = file.host,
                           .port = file.port > 0 ? file.port : kNoPort,
                           .file = file.path,
                           .size = file.size,
                           .timestamp = file.modified,
                           .pattern = file.pattern};
  if (file.__isset.file_type) {
    read.type = read_enum<core::LocalResource::Type>("FileType", file.file_type, idl::FileType::ARCHIVE,
                                                     idl::FileType::PATTERN);
  }
  if (file.__isset.visibility) {
    read.visibility = read_enum<core::LocalResource::Visibility>(
        "FileVisibility", file.visibility, idl::FileVisibility::PUBLIC, idl::FileVisibility::APPLICATION);
  }
  return read;
}

idl::LocalFile file_to_idl(const core::LocalResource& file) {
  idl::LocalFile out;
  out.name = file.name;
  out.scheme = file.scheme;
  out.user_info = file.user_info;
  out.host = file.host;
  out.port = std::max(file.port, 0);
  out.path = file.file;
  out.size = file.size;
  out.modified = file.timestamp;
  out.__set_file_type(same_number<idl::FileType::type>(file.type));
  out.__set_visibility(same_number<idl::FileVisibility::type>(file.visibility));
  out.pattern = file.pattern;
  return out;
}

/// Bytes in another format are between the client and the node, and pass as they are.
std::string with_token(const std::string& credentials, const security::Token& token) {
  Result<security::Credentials> parsed = security::Credentials::parse(credentials);
  if (!parsed) return credentials;
  parsed->add(token);
  return parsed->serialize();
}

idl::LaunchContext context_to_idl(const core::LaunchContext& context, const service::MasterLaunch& launch) {
  idl::LaunchContext out;
  out.commands = context.commands;
  for (const auto& [name, value] : context.environment) out.environment[name] = value;
  for (const auto& [name, value] : launch.environment) out.environment[name] = value;
  out.files = each(context.local_resources, file_to_idl);
  for (const auto& [name, bytes] : context.service_data) out.service_data[name] = bytes;
  out.credentials = with_token(context.credentials, launch.master_token);
  return out;
}

/// What a client of Hadoop's RPC submitted. Its parts were not read then, so they may be malformed.
std::optional<core::LaunchContext> decode_context(const std::string& encoded) try {
  const proto::ContainerLaunchContextProto::In in(encoded);
  core::LaunchContext context{.credentials = std::string(in.tokens())};
  for (const std::string_view command : in.command()) context.commands.emplace_back(command);
  for (const auto& variable : in.environment()) context.environment.emplace_back(variable.key(), variable.value());
  for (const auto& data : in.service_data()) context.service_data.emplace_back(data.key(), data.value());
  for (const auto& entry : in.local_resources()) {
    const auto file = entry.value();
    const auto url = file.resource();
    context.local_resources.push_back({.name = std::string(entry.key()),
                                       .scheme = std::string(url.scheme()),
                                       .user_info = std::string(url.user_info()),
                                       .host = std::string(url.host()),
                                       .port = url.port(),
                                       .file = std::string(url.file()),
                                       .type = same_number<core::LocalResource::Type>(file.type()),
                                       .visibility = same_number<core::LocalResource::Visibility>(file.visibility()),
                                       .size = file.size(),
                                       .timestamp = file.timestamp(),
                                       .pattern = std::string(file.pattern())});
  }
  return context;
} catch (const proto::Malformed&) {
  return std::nullopt;
}

}  // namespace

core::LaunchContext read_launch_context(const idl::LaunchContext& context) {
  return {.commands = context.commands,
          .environment = {context.environment.begin(), context.environment.end()},
          .local_resources = each(context.files, read_file),
          .service_data = {context.service_data.begin(), context.service_data.end()},
          .credentials = context.credentials};
}

idl::MasterLaunch to_idl(const service::MasterLaunch& launch, const ResourceTypes& types) {
  idl::MasterLaunch out;
  out.container = to_string(launch.container.id);
  out.application = to_string(launch.container.id.attempt.application);
  out.user = launch.user;
  out.size = to_idl(launch.size, types);
  out.secret = secret_of(launch.master_token);
  out.container_token = to_idl(launch.container_token);
  if (launch.context->encoded.empty()) {
    out.__set_context(context_to_idl(*launch.context, launch));
  } else if (const std::optional<core::LaunchContext> decoded = decode_context(launch.context->encoded)) {
    out.__set_context(context_to_idl(*decoded, launch));
  }
  return out;
}

}  // namespace bobbin::thrift
