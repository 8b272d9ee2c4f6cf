#include "webapp/rest/launch_context.h"

#include <openssl/evp.h>

#include <algorithm>
#include <boost/url/parse.hpp>
#include <protozero/pbf_writer.hpp>

#include "rm/security/credentials.h"
#include "scheduler/model/text.h"

namespace bobbin::webapp {
namespace {

/// In either alphabet, with or without padding and line breaks, as Hadoop takes it.
std::string read_base64(const Fields& field) {
  std::string text = field.text().value_or("");
  std::erase_if(text, [](unsigned char character) { return character <= ' ' || character == '='; });
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  const std::size_t size = text.size() * 3 / 4;
  text.append((4 - (text.size() % 4)) % 4, '=');
  std::string bytes(text.size(), '\0');
  if (EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size())) < 0) {
    field.reject("base64");
  }
  bytes.resize(size);
  return bytes;
}

/// The enumerator whose number is the position of the field's text in `names`, from 1.
template <typename Enum>
Enum read_choice(const Fields& field, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, trim(field.text().value_or("")));
  if (found != names.end()) return static_cast<Enum>(found - names.begin() + 1);
  field.reject("one of " + join(names, ", "));
  return Enum{1};
}

core::LocalResource read_local_resource(const std::string& name, const Fields& fields) {
  using Local = core::LocalResource;
  Local resource{.name = name};
  const std::string text = fields.required("resource").text().value_or("");
  if (const auto url = boost::urls::parse_uri_reference(trim(text))) {
    resource.scheme = url->scheme();
    resource.user_info = url->userinfo();
    resource.host = url->host();
    resource.port = url->port().empty() ? -1 : url->port_number();
    resource.file = url->path();
  } else {
    fields["resource"].reject("a URL");
  }
  resource.type = read_choice<Local::Type>(fields.required("type"), {"ARCHIVE", "FILE", "PATTERN"});
  resource.visibility =
      read_choice<Local::Visibility>(fields.required("visibility"), {"PUBLIC", "PRIVATE", "APPLICATION"});
  resource.size = fields["size"].int64().value_or(0);
  resource.timestamp = fields["timestamp"].int64().value_or(0);
  resource.pattern = fields["pattern"].text().value_or("");
  return resource;
}

/// A token in its URL form is the same bytes as in a store, so it is read as a store of one.
std::optional<security::Credentials::StoredToken> read_stored_token(const Fields& field) {
  constexpr std::string_view kOneTokenWithoutAlias("HDTS\0\1\0", 7);
  constexpr char kNoSecrets = '\0';
  auto store = security::Credentials::parse(std::string(kOneTokenWithoutAlias) + read_base64(field) + kNoSecrets);
  if (store) return std::move(store->tokens.front());
  field.reject("a token in Hadoop's URL form");
  return std::nullopt;
}

std::string read_credentials(const Fields& fields) {
  security::Credentials credentials;
  for (const auto& [alias, value] : fields["tokens"].entries()) {
    if (auto token = read_stored_token(value)) credentials.tokens.emplace_back(std::move(*token)).alias = alias;
  }
  for (const auto& [alias, value] : fields["secrets"].entries()) {
    credentials.secrets.push_back({alias, read_base64(value)});
  }
  return credentials.serialize();
}

}  // namespace

core::LaunchContext read_launch_context(const Fields& spec) {
  core::LaunchContext context{.commands = spec["commands"].texts("command"),
                              .credentials = read_credentials(spec["credentials"])};
  for (const auto& [name, value] : spec["environment"].entries()) {
    context.environment.emplace_back(name, value.text().value_or(""));
  }
  for (const auto& [name, value] : spec["local-resources"].entries()) {
    if (!value) spec["local-resources"].reject("a map with a value for each key");
    context.local_resources.push_back(read_local_resource(name, value));
  }
  for (const auto& [name, value] : spec["service-data"].entries()) {
    if (std::string bytes = read_base64(value); !bytes.empty())
      context.service_data.emplace_back(name, std::move(bytes));
  }
  return context;
}

std::string read_log_context(const Fields& context) {
  // In the order of LogAggregationContextProto's fields.
  constexpr std::string_view kFields[] = {"log-include-pattern",
                                          "log-exclude-pattern",
                                          "rolled-log-include-pattern",
                                          "rolled-log-exclude-pattern",
                                          "log-aggregation-policy-class-name",
                                          "log-aggregation-policy-parameters"};
  std::string encoded;
  protozero::pbf_writer message(encoded);
  for (protozero::pbf_tag_type tag = 1; tag <= std::size(kFields); ++tag) {
    if (const auto text = context[kFields[tag - 1]].text()) message.add_string(tag, *text);
  }
  return encoded;
}

}  // namespace bobbin::webapp
