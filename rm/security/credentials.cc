#include "rm/security/credentials.h"

#include <bit>
#include <cstdint>

#include "rm/proto/schema/security.pb.h"

namespace bobbin::security {
namespace {

constexpr std::string_view kWritableFormat{"HDTS\0", 5};
constexpr std::string_view kProtobufFormat{"HDTS\1", 5};

// Hadoop's "vint" is not a varint: it is one byte up to 127, or else a byte that counts the big-endian ones after it.
constexpr unsigned kVintBase = 0x90;

void append_vint(std::string& out, uint32_t value) {
  const unsigned count = value < 0x80 ? 1 : (std::bit_width(value) + 7) / 8;
  if (value >= 0x80) out += static_cast<char>(kVintBase - count);
  for (unsigned index = count; index-- > 0;) out += static_cast<char>(value >> (8 * index));
}

void append_fields(std::string& out, std::initializer_list<std::string_view> fields) {
  for (const std::string_view field : fields) {
    append_vint(out, field.size());
    out += field;
  }
}

std::string_view take_bytes(std::string_view& in, std::size_t count) {
  if (count > in.size()) throw proto::Malformed();
  const std::string_view taken = in.substr(0, count);
  in.remove_prefix(count);
  return taken;
}

uint32_t take_vint(std::string_view& in) {
  const auto first = static_cast<uint8_t>(take_bytes(in, 1)[0]);
  if (first < 0x80) return first;
  if (first >= kVintBase || first < kVintBase - 4) throw proto::Malformed();
  uint32_t value = 0;
  for (const char byte : take_bytes(in, kVintBase - first)) value = (value << 8) | static_cast<uint8_t>(byte);
  return value;
}

std::string take_field(std::string_view& in) { return std::string(take_bytes(in, take_vint(in))); }

Credentials parse_writable(std::string_view in) {
  Credentials all;
  for (uint32_t count = take_vint(in); count > 0 && all.size() <= Credentials::kMaxEntries; --count) {
    all.tokens.push_back({take_field(in), take_field(in), take_field(in), take_field(in), take_field(in)});
  }
  if (all.size() > Credentials::kMaxEntries) return all;
  for (uint32_t count = take_vint(in); count > 0 && all.size() <= Credentials::kMaxEntries; --count) {
    all.secrets.push_back({take_field(in), take_field(in)});
  }
  return all;
}

Credentials parse_protobuf(std::string_view bytes) {
  const proto::CredentialsProto::In in(proto::take_delimited(bytes));
  Credentials all;
  for (const auto& entry : in.tokens()) {
    if (all.size() > Credentials::kMaxEntries) break;
    const auto token = entry.token();
    all.tokens.push_back({std::string(entry.alias()), std::string(token.identifier()), std::string(token.password()),
                          std::string(token.kind()), std::string(token.service())});
  }
  for (const auto& entry : in.secrets()) {
    if (all.size() > Credentials::kMaxEntries) break;
    all.secrets.push_back({std::string(entry.alias()), std::string(entry.secret())});
  }
  return all;
}

}  // namespace

Result<Credentials> Credentials::parse(std::string_view bytes) {
  if (bytes.empty()) return Credentials();
  const bool is_writable = bytes.starts_with(kWritableFormat);
  if (!is_writable && !bytes.starts_with(kProtobufFormat)) {
    return Error{ErrorCode::kRefused, "The tokens are not in Hadoop's token storage format."};
  }
  bytes.remove_prefix(kWritableFormat.size());
  try {
    Credentials all = is_writable ? parse_writable(bytes) : parse_protobuf(bytes);
    if (all.size() <= kMaxEntries) return all;
    return Error{ErrorCode::kRefused, "There are more than " + std::to_string(kMaxEntries) + " tokens and secrets."};
  } catch (const proto::Malformed&) {
    return Error{ErrorCode::kRefused, "The tokens are damaged or cut short."};
  }
}

std::string Credentials::serialize() const {
  std::string out(kWritableFormat);
  append_vint(out, tokens.size());
  for (const StoredToken& token : tokens) {
    append_fields(out, {token.alias, token.identifier, token.password, token.kind, token.service});
  }
  append_vint(out, secrets.size());
  for (const Secret& secret : secrets) append_fields(out, {secret.alias, secret.bytes});
  return out;
}

void Credentials::add(const Token& token) {
  std::erase_if(tokens, [&](const StoredToken& stored) { return stored.alias == token.service; });
  tokens.push_back({token.service, token.identifier, std::string(token.password.view()),
                    std::string(kind_name(token.kind)), token.service});
}

}  // namespace bobbin::security
