#include <random>

#include "tests/unit/webapp/web_fixture.h"
#include "webapp/format/body.h"
#include "webapp/format/resources.h"
#include "webapp/http/negotiation.h"

namespace bobbin::webapp {
namespace {

template <typename Describe>
std::string written(Format format, const Describe& describe) {
  const auto out = Writer::create(format, {"root", false});
  describe(*out);
  return out->finish();
}

TEST(Writer, OneDescriptionGivesBothFormats) {
  const auto describe = [](Writer& out) {
    out.field("share", 75.0F);
    out.field("none", std::nanf(""));
    out.list("absent", std::vector<int>(), [](int) {});
    out.wrapped_list("all", "one", std::array{1, 2}, [&](int number) { out.field("n", number); });
  };
  EXPECT_EQ(written(Format::kJson, describe), R"({"share":75.0,"none":0.0,"all":{"one":[{"n":1},{"n":2}]}})");
  EXPECT_THAT(written(Format::kXml, describe),
              testing::EndsWith("<root><share>75.0</share><none>0.0</none>"
                                "<all><one><n>1</n></one><one><n>2</n></one></all></root>"));
}

TEST(Writer, ARepeatedResourceEqualsTheFirst) {
  const conf::ResourceSpec spec;
  const auto document = boost::json::parse(written(Format::kJson, [&](Writer& out) {
    ResourceWriter resources(out, spec);
    for (const char* name : {"first", "second", "third"}) resources.write(name, {1024, 1});
  }));
  EXPECT_EQ(document.at("first").at("memory"), 1024);
  EXPECT_EQ(document.at("second"), document.at("first"));
  EXPECT_EQ(document.at("third"), document.at("first"));
}

TEST(Writer, AnyBytesStayText) {
  const std::vector<std::string> good{"<", ">", "&", "\"", "\\", "]]>", "a", "\n", "\r", "\t", "é", "😀", ",", "&amp;"};
  const std::vector<std::string> bad{std::string(1, '\0'), "\x1B", "\xFF", "\xC3", "\xED\xA0\x80", "\xEF\xBF\xBF"};
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    const bool clean = round % 2 == 0;
    std::string text;
    for (int piece = 0; piece < 8; ++piece) {
      text += clean || random() % 2 == 0 ? good[random() % good.size()] : bad[random() % bad.size()];
    }
    for (const Format format : {Format::kJson, Format::kXml}) {
      const auto read = parse_body(written(format, [&](Writer& out) { out.field("t", text); }), format, "root");
      ASSERT_TRUE(read) << read.error().message;
      ASSERT_EQ(read->children.size(), 1U);
      EXPECT_TRUE(!clean || read->children.front().text == text) << text;
    }
  }
}

TEST(Body, ReadsBothFormatsAlike) {
  for (const auto& [format, text] : std::vector<std::pair<Format, std::string>>{
           {Format::kJson, R"({"n":7,"tags":{"tag":["x"]},"map":{"entry":[{"key":"k","value":"v"}]}})"},
           {Format::kJson,
            "\xEF\xBB\xBF"
            R"({"root":{"n":7.0,"tags":{"tag":"x"},"map":{"k":"v"},"gone":null}})"},
           {Format::kXml,
            "<root><n> 7 "
            "</n><tags><tag>x</tag></tags><map><entry><key>k</key><value>v</value></entry></map></root>"}}) {
    const auto element = parse_body(text, format, "root");
    ASSERT_TRUE(element) << text;
    std::optional<std::string> fault;
    const Fields body(&*element, fault);
    EXPECT_EQ(body["n"].int32(), 7);
    EXPECT_THAT(body["tags"].texts("tag"), testing::ElementsAre("x"));
    EXPECT_EQ(body["map"].entries().at(0).first, "k");
    EXPECT_EQ(body["map"].entries().at(0).second.text(), "v");
    EXPECT_FALSE(body["gone"]);
    EXPECT_EQ(fault, std::nullopt);
  }
}

TEST(Body, NamesTheFirstFault) {
  const auto element = parse_body(R"({"n":3000000000,"m":"x"})", Format::kJson, "root");
  std::optional<std::string> fault;
  const Fields body(&*element, fault);
  EXPECT_EQ(body["n"].int32(), std::nullopt);
  EXPECT_EQ(body["m"].flag(), std::nullopt);
  EXPECT_EQ(fault, "'n' must be a whole number up to 2147483647, not '3000000000'.");
}

TEST(Body, RefusesWhatWouldTakeFarMoreMemoryThanItsSize) {
  std::string text = "{\"" + std::string(100'000, 'k') + "\":[0";
  for (int item = 0; item < 1000; ++item) text += ",0";
  EXPECT_FALSE(parse_body(text + "]}", Format::kJson, "root"));
  EXPECT_FALSE(parse_body(std::string(10'000, '['), Format::kJson, "root"));
}

TEST(Negotiation, FollowsAccept) {
  const auto chosen = [](const char* accept) { return accepted_format({.headers = {{"Accept", accept}}}); };
  EXPECT_EQ(accepted_format({}), Format::kJson);
  EXPECT_EQ(chosen("*/*"), Format::kJson);
  EXPECT_EQ(chosen("text/html, image/gif, *; q=.2, */*; q=.2"), Format::kJson);
  EXPECT_EQ(chosen("application/xml, */*"), Format::kXml);
  EXPECT_EQ(chosen("text/html,application/xml;q=0.9,*/*;q=0.8"), Format::kXml);
  EXPECT_EQ(chosen("application/xml;q=0.5, Application/JSON; charset=utf-8"), Format::kJson);
  EXPECT_EQ(chosen("text/plain"), std::nullopt);
  EXPECT_FALSE(accepts_gzip({.headers = {{"Accept-Encoding", "gzip;q=0, *"}}}));
}

}  // namespace
}  // namespace bobbin::webapp
