#include <gmock/gmock.h>

#include <boost/algorithm/hex.hpp>

#include "rm/proto/model.h"
#include "rm/proto/schema/security.pb.h"
#include "rm/security/credentials.h"
#include "rm/security/delegation_tokens.h"
#include "rm/security/digest_md5.h"
#include "rm/security/token_authority.h"

namespace bobbin::security {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string unhex(const std::string& text) { return boost::algorithm::unhex(text); }

constexpr Time kStart{1'700'000'000'000ms};
constexpr AttemptId kAttempt{{1'700'000'000'000, 1}, 1};

// What Hadoop's own classes give for `kAttempt` under key 7.
constexpr const char* kIdentifier = "0a0d0a0908011080d095ffbc3110011007";
constexpr const char* kPassword = "ad42e476a07e4b71071c5163e56ddc89c9bbec3e";

Token known_token() {
  return {TokenKind::kMaster, unhex(kIdentifier), MasterKey(7, {1, 2, 3, 4, 5, 6, 7, 8}).sign(unhex(kIdentifier)), ""};
}

TEST(Tokens, PasswordIsHadoops) { EXPECT_EQ(known_token().password.view(), unhex(kPassword)); }

TEST(Tokens, MasterIdentifierIsHadoopsUpToTheKeyId) {
  const std::string expected = unhex(kIdentifier);
  EXPECT_THAT(TokenAuthority({}, kStart).master_token(kAttempt).identifier,
              testing::StartsWith(expected.substr(0, expected.size() - 1)));
}

TEST(Tokens, ContainerIdentifierIsInFieldOrder) {
  const TokenAuthority authority({.rm_identifier = 42}, kStart);
  const std::vector<std::string> tags{"tag"};
  Token token;
  authority.sign_container({.id = {kAttempt, 3},
                            .node = "host:1",
                            .user = "alice",
                            .resource = {2048, 2},
                            .log_aggregation_context = "\x0a\x01x",
                            .is_master = true,
                            .allocation_tags = tags},
                           kStart, token);

  std::vector<uint32_t> numbers;
  for (protozero::pbf_reader fields(token.identifier); fields.next(); fields.skip()) numbers.push_back(fields.tag());
  EXPECT_THAT(numbers, testing::ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
  const proto::ContainerTokenIdentifierProto::In in(token.identifier);
  EXPECT_EQ(read(in.container_id()), (ContainerId{kAttempt, 3}));
  EXPECT_EQ(Time(Duration(in.expiry_time_stamp())), kStart + 10min);
  EXPECT_EQ(in.master_key_id(), authority.container_keys().current().id());
  EXPECT_EQ(in.container_type(), proto::ContainerTypeProto::APPLICATION_MASTER);
  EXPECT_EQ(token.password.view(), authority.container_keys().current().sign(token.identifier).view());
}

TEST(Tokens, KeysAreAnnouncedBeforeTheyTakeOver) {
  TokenAuthority authority({}, kStart);
  const Token old_token = authority.master_token(kAttempt);
  const int32_t old_node_key = authority.node_keys().current().id();
  const auto node_token_key = [&] {
    return proto::NMTokenIdentifierProto::In(authority.node_token(kAttempt, {"host", 1}, "alice").identifier).key_id();
  };
  ASSERT_EQ(authority.next_deadline(), kStart + 24h);

  authority.advance(kStart + 24h);
  const Token new_token = authority.master_token(kAttempt);
  EXPECT_NE(new_token.identifier, old_token.identifier);
  EXPECT_EQ(authority.identify_master(old_token.identifier)->password.view(), old_token.password.view());
  EXPECT_EQ(authority.identify_master(new_token.identifier)->password.view(), new_token.password.view());
  EXPECT_EQ(node_token_key(), old_node_key);
  ASSERT_EQ(authority.next_deadline(), kStart + 24h + 15min);

  authority.advance(kStart + 24h + 15min);
  EXPECT_EQ(authority.identify_master(old_token.identifier).error().code, ErrorCode::kInvalidToken);
  EXPECT_EQ(authority.identify_master(new_token.identifier)->attempt, kAttempt);
  EXPECT_NE(node_token_key(), old_node_key);
  EXPECT_EQ(authority.next_deadline(), kStart + 48h);
}

TEST(Tokens, MalformedIdentifierIsRefused) {
  EXPECT_EQ(TokenAuthority({}, kStart).identify_master("\x0a\x7f").error().code, ErrorCode::kInvalidToken);
}

TEST(DelegationTokens, OnlyTheRenewerRenewsAndNotPastTheLifetime) {
  DelegationTokens tokens({.renew_interval = 24h, .max_lifetime = 36h});
  const Token token = *tokens.issue("alice", "", "yarn", kStart);
  EXPECT_EQ(tokens.identify(token.identifier, kStart)->owner, "alice");
  EXPECT_FALSE(tokens.identify(token.identifier, kStart + 25h));
  EXPECT_FALSE(tokens.renew(token.identifier, token.password.view(), "alice", kStart));
  EXPECT_FALSE(tokens.renew(token.identifier, "wrong", "yarn", kStart));
  EXPECT_EQ(*tokens.renew(token.identifier, token.password.view(), "yarn", kStart + 20h), kStart + 36h);
  EXPECT_TRUE(tokens.identify(token.identifier, kStart + 25h));
}

TEST(DelegationTokens, OwnerCancels) {
  DelegationTokens tokens({});
  const Token token = *tokens.issue("alice", "", "yarn", kStart);
  EXPECT_EQ(tokens.cancel(token.identifier, "bob").error().code, ErrorCode::kAccessDenied);
  EXPECT_TRUE(tokens.cancel(token.identifier, "alice"));
  EXPECT_FALSE(tokens.identify(token.identifier, kStart));
}

TEST(Credentials, AreWrittenAsHadoopWritesThem) {
  Credentials credentials;
  credentials.add(known_token());
  credentials.add(known_token());
  EXPECT_EQ(credentials.serialize(), unhex(std::string("4844545300010011") + kIdentifier + "14" + kPassword + "10") +
                                         "YARN_AM_RM_TOKEN" + unhex("0000"));
}

TEST(Credentials, LongFieldsHaveHadoopsLengths) {
  for (const auto& [size, prefix] : {std::pair{127, "7f"}, {128, "8f80"}, {256, "8e0100"}, {70'000, "8d011170"}}) {
    const Credentials credentials{.secrets = {{"", std::string(size, 'x')}}};
    EXPECT_THAT(credentials.serialize(), testing::StartsWith(unhex(std::string("4844545300000100") + prefix)));
    EXPECT_EQ(*Credentials::parse(credentials.serialize()), credentials);
  }
}

TEST(Credentials, ProtobufFormatIsRead) {
  const auto credentials =
      Credentials::parse(unhex("4844545301"
                               "1b"
                               "0a110a0161120c0a01691201701a016b220173"
                               "12060a01621a0178"));
  ASSERT_TRUE(credentials);
  EXPECT_EQ(*credentials, (Credentials{{{"a", "i", "p", "k", "s"}}, {{"b", "x"}}}));
}

TEST(Credentials, EveryTruncationIsRefused) {
  const std::string whole = Credentials{{{"a", "i", "p", "k", "s"}}, {{"b", std::string(200, 'x')}}}.serialize();
  for (std::size_t size = 1; size < whole.size(); ++size)
    EXPECT_FALSE(Credentials::parse(whole.substr(0, size))) << size;
}

TEST(Credentials, TooManyEntriesAreRefused) {
  Credentials many;
  many.secrets.resize(Credentials::kMaxEntries + 1);
  EXPECT_THAT(Credentials::parse(many.serialize()).error().message, HasSubstr("more than 10000"));
}

// The digests were worked out from RFC 2831 with Python's hashlib.
TEST(DigestMd5, FollowsTheRfc) {
  const auto answer = answer_challenge(digest_challenge("N"), known_token(), "C");
  EXPECT_THAT(answer->response, HasSubstr(R"(username="Cg0KCQgBEIDQlf+8MRABEAc=")"));
  EXPECT_THAT(answer->response, HasSubstr("response=73bdcc7958821c3f3b1c8c857408d609"));
  EXPECT_EQ(answer->expected_proof, "rspauth=5d3a5c146448e6e02f873d7e97f42c85");
}

TEST(DigestMd5, ServerTakesDirectivesInAnyOrderAndQuoting) {
  const auto response = DigestResponse::parse(
      R"(response="73bdcc7958821c3f3b1c8c857408d609", maxbuf=65536 , cnonce="\C",username="Cg0KCQgBEIDQlf+8MRABEAc=")");
  ASSERT_TRUE(response);
  EXPECT_EQ(response->identifier, unhex(kIdentifier));
  EXPECT_EQ(*response->verify("N", known_token().password), "rspauth=5d3a5c146448e6e02f873d7e97f42c85");
  EXPECT_FALSE(response->verify("another nonce", known_token().password));
  EXPECT_FALSE(response->verify("N", Password()));
}

TEST(DigestMd5, MalformedResponsesAreRefused) {
  for (const char* text : {"", "=", "\"", "username", R"(username="!!!!",cnonce=C)", R"(username="====",cnonce=C)"}) {
    EXPECT_FALSE(DigestResponse::parse(text)) << text;
  }
  EXPECT_FALSE(DigestResponse::parse(R"(username="QQ==",cnonce=)" + std::string(5000, 'C')));
}

TEST(DigestMd5, ClientNamesTheSettingThatAsksForEncryption) {
  EXPECT_THAT(answer_challenge(R"(nonce="N",qop="auth-conf")", known_token(), "C").error().message,
              HasSubstr("hadoop.rpc.protection"));
}

}  // namespace
}  // namespace bobbin::security
