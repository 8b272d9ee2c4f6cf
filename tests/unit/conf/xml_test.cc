#include "conf/xml/xml.h"

#include <random>

#include "tests/unit/conf/support.h"

namespace bobbin::conf {
namespace {

/// The root's text, or the fault.
std::string xml_outcome(std::string_view bytes, const Files* files = nullptr) {
  const Result<XmlElement, Problem> root = parse_xml(bytes, "f.xml", files);
  return root ? root->text : to_string(root.error());
}

TEST(Xml, FaultsNameTheirLineAndCause) {
  const struct {
    const char* text;
    int line;
    const char* cause;
  } cases[] = {
      {"", 1, "no root element"},
      {"<a>\n<b>\n</a>", 3, "'</a>' does not close '<b>', which was opened on line 2"},
      {"<a>\n<b>\n\n", 2, "'<b>' is never closed"},
      {"<a/>\n<b/>", 2, "second root"},
      {"<a/>\n</a>", 2, "closes nothing"},
      {"<a/>\n\nstray", 3, "'stray' is outside the root"},
      {"<a>\nR&D\n</a>", 2, "lone '&'"},
      {"<a>\n&nbsp;</a>", 2, "'&nbsp;'"},
      {"<a>&#0;</a>", 1, "'&#0;'"},
      {"<a>&#xD800;</a>", 1, "'&#xD800;'"},
      {"<a>&#99999999999999;</a>", 1, "no character"},
      {"<a>\n1 < 2</a>", 2, "&lt;"},
      {"<a\nb=c/>", 2, "quotes"},
      {"<a b='1' b='2'/>", 1, "'b' is given twice"},
      {"<a>\n<!-- x -- y --></a>", 2, "may not hold '--'"},
      {"<a>\n<!-- x\n</a>", 2, "comment is never closed"},
      {"<a><![CDATA[x</a>", 1, "CDATA section is never closed"},
      {"<a><!- x -></a>", 1, "'<!--'"},
      {"\n<?xml version='1.0'?><a/>", 2, "very first"},
      {"<a>\r\n\r\x01</a>", 3, "control character"},
      {"<a>\ncaf\xE9</a>", 2, "not valid UTF-8"},
      {"<?xml version='1.0' encoding='klingon'?><a/>", 1, "'klingon' is unknown"},
      {"<!DOCTYPE a [\n<a/>", 1, "DOCTYPE is never closed"},
  };
  for (const auto& each : cases) {
    EXPECT_THAT(xml_outcome(each.text),
                AllOf(StartsWith(std::string("f.xml:").append(std::to_string(each.line)).append(": error")),
                      HasSubstr(each.cause)));
  }
}

TEST(Xml, JoinsTextAndKeepsItsBlanks) {
  EXPECT_EQ(xml_outcome("<a> </a>"), " ");
  EXPECT_EQ(xml_outcome("<a x='>'> <!-- c --> <![CDATA[<&>]]> </a>"), "  <&> ");
  EXPECT_EQ(xml_outcome("<a> x&amp;&#x41;&#233;&lt; <!-- c -->y</a>"), " x&A\xC3\xA9< y");
  EXPECT_EQ(xml_outcome("<a>1\r\n2\r3</a>"), "1\n2\n3");
}

TEST(Xml, GivesLocalNamesAttributesAndLines) {
  const auto root = parse_xml("<a>\n<b/> <xi:include\n href = 'x&amp;y\nz&#10;'/>\n<c/></a>", "f.xml");
  ASSERT_TRUE(root);
  EXPECT_EQ(root->child("b")->text, "");
  EXPECT_EQ(*root->child("include")->attribute("href"), "x&y z\n");
  EXPECT_EQ(root->child("include")->line, 2);
  EXPECT_EQ(root->child("c")->line, 5);
}

TEST(Xml, ReadsEveryEncodingAlike) {
  using namespace std::string_literals;
  for (const std::string& bytes : {
           "\xEF\xBB\xBF<a>\xC3\xA9</a>"s,
           "<?xml version='1.0' encoding='ISO-8859-1'?><a>\xE9</a>"s,
           "<?xml version=\"1.0\" encoding = \"windows-1252\"?><a>\xE9</a>"s,
           "\xFF\xFE<\0a\0>\0\xE9\0<\0/\0a\0>\0"s,
           "\xFE\xFF\0<\0a\0>\0\xE9\0<\0/\0a\0>"s,
           "<\0a\0>\0\xE9\0<\0/\0a\0>\0"s,
       }) {
    EXPECT_EQ(xml_outcome(bytes), "\xC3\xA9");
  }
}

TEST(Xml, ExpandsDeclaredEntities) {
  EXPECT_EQ(xml_outcome("<!DOCTYPE a SYSTEM 'a.dtd' [<!-- it's --><!ENTITY x '1]>'><!ENTITY y '&x;2'>]><a>&y;</a>"),
            "1]>2");

  const Files files{.texts = {{"part.xml", "<?xml version='1.0'?><b>1</b>text"}}};
  const std::string document = "<!DOCTYPE a [<!ENTITY part SYSTEM 'part.xml'>]>\n<a>&part;</a>";
  const auto root = parse_xml(document, "f.xml", &files);
  ASSERT_TRUE(root);
  EXPECT_EQ(root->text, "text");
  EXPECT_EQ(root->child("b")->line, 2);
  EXPECT_THAT(xml_outcome(document), HasSubstr("external entities are not allowed"));
}

TEST(Xml, HoldsToItsLimits) {
  EXPECT_EQ(xml_outcome(repeated("<a>", kMaxXmlDepth) + repeated("</a>", kMaxXmlDepth)), "");
  EXPECT_THAT(xml_outcome(repeated("<a>", 100'000)), HasSubstr("nested more than 64 deep"));
  EXPECT_THAT(xml_outcome("<!DOCTYPE a [<!ENTITY x '&x;'>]><a>&x;</a>"), HasSubstr("refers to itself"));
  const std::string large =
      "<!DOCTYPE a [<!ENTITY x '" + repeated("x", 1 << 16) + "'><!ENTITY y '" + repeated("&x;", 100) + "'>]><a>&y;</a>";
  EXPECT_THAT(xml_outcome(large), HasSubstr("more than 4 MiB"));
}

TEST(Xml, DamagedDocumentsFailWithALineInTheFile) {
  const std::string sound =
      "<?xml version='1.0'?>\n<!DOCTYPE c [<!ENTITY e '<v a=\"1\"/>'>]>\n<c><!-- n -->\n<p a='1' b=\"&lt;\"> "
      "<![CDATA[x]]>"
      "&e;&#65;</p><?pi x?><q/></c>\n";
  const std::string_view letters = "<>/!?-[]&;'\"= a#";
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = sound;
    for (int edit = 0; edit <= round % 3; ++edit) {
      text.replace(random() % text.size(), random() % 3, random() % 2, letters[random() % letters.size()]);
    }
    const auto root = parse_xml(text, "f.xml");
    if (root) continue;
    ++refused;
    EXPECT_THAT(root.error().origin.line, AllOf(::testing::Ge(1), ::testing::Le(5))) << text;
  }
  EXPECT_GT(refused, 1500);
}

}  // namespace
}  // namespace bobbin::conf
