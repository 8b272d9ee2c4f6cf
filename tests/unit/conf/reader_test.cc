#include "conf/properties/reader.h"

#include <cmath>

#include "conf/properties/values.h"
#include "scheduler/model/acl.h"
#include "tests/unit/conf/support.h"

namespace bobbin::conf {
namespace {

Properties properties_of(const Pairs& pairs) {
  Properties properties;
  int line = 0;
  for (const auto& [key, value] : pairs) properties.set(key, value, {"f.xml", ++line});
  return properties;
}

TEST(Values, IntegersAreDecimalOrHexadecimal) {
  EXPECT_EQ(parse_integer(" +010\n"), 10);
  EXPECT_EQ(parse_integer("0X1f"), 31);
  EXPECT_EQ(parse_integer("-0x10"), -16);
  for (const char* bad : {"", " ", "1.0", "1,000", "1 2", "10L", "+-1", "0x", "9223372036854775808"}) {
    EXPECT_EQ(parse_integer(bad), std::nullopt) << bad;
  }
}

TEST(Values, FloatsAreJavas) {
  EXPECT_EQ(parse_float(" 0.1f "), 0.1F);
  EXPECT_EQ(parse_double("0.1f"), 0.1);
  EXPECT_EQ(parse_float("1e2D"), 100);
  EXPECT_EQ(parse_float("5."), 5);
  EXPECT_EQ(parse_float("-.5"), -0.5);
  EXPECT_EQ(parse_float("0x1p3"), 8);
  EXPECT_EQ(parse_float("-Infinity"), -INFINITY);
  EXPECT_TRUE(std::isnan(parse_float("NaN").value_or(0)));
  for (const char* bad : {"", ".", "f", "50%", "0,5", "inf", "nan", "0x10", "1e", "1ff", "- 1"}) {
    EXPECT_EQ(parse_float(bad), std::nullopt) << bad;
  }
}

TEST(Values, DurationsTakeASuffix) {
  const Duration second = std::chrono::seconds(1);
  EXPECT_EQ(parse_duration("5", second), 5 * second);
  EXPECT_EQ(parse_duration("5MS", second), Duration(5));
  EXPECT_EQ(parse_duration(" 2m ", second), 120 * second);
  EXPECT_EQ(parse_duration("2500us", second), Duration(2));
  EXPECT_LE(parse_duration("9000000000000000000d", second), kLongestDuration);
  EXPECT_GT(parse_duration("9000000000000000000d", second), kLongestDuration / 2);
  EXPECT_EQ(parse_duration("1.5h", second), std::nullopt);
}

TEST(Reader, ReportsABadValueOnceWithItsPlace) {
  const Properties properties = properties_of({{"a", "many"}, {"b", "3000000000"}, {"c", "yes"}, {"d", "0"}});
  Problems problems;
  Reader reader(properties, problems);
  EXPECT_EQ(reader.int32("a"), std::nullopt);
  EXPECT_EQ(reader.float32("a"), std::nullopt);
  EXPECT_EQ(reader.int32("b"), std::nullopt);
  EXPECT_EQ(reader.int64("b"), 3000000000);
  EXPECT_EQ(reader.boolean("c"), std::nullopt);
  EXPECT_EQ(reader.int32("d", 1), std::nullopt);
  EXPECT_EQ(reader.int32("unset"), std::nullopt);
  EXPECT_THAT(lines_of(problems), ElementsAre("f.xml:1: error: a: 'many' is not a whole number",
                                              "f.xml:2: error: b: '3000000000' is not 2147483647 or less",
                                              StartsWith("f.xml:3: warning: c: 'yes' is neither"),
                                              "f.xml:4: error: d: '0' is not 1 or more"));
}

TEST(Reader, RemembersWhatWasRead) {
  const Properties properties = properties_of({{"p.c", "1"}, {"p.b", "${p.c}"}, {"p.d", ""}, {"p.a", ""}, {"q", ""}});
  Problems problems;
  Reader reader(properties, problems);
  EXPECT_EQ(reader.int32("p.b"), 1);
  EXPECT_TRUE(reader.has("p.d"));
  EXPECT_THAT(reader.unread("p."), ElementsAre("p.a", "p.d"));
}

TEST(Reader, ExpandsVariablesAsHadoopDoes) {
  const Variables variables{{"env.SET", "on"}, {"env.EMPTY", ""}, {"user.name", "yarn"}};
  const Pairs cases{{"${a}${a}", "11"},
                    {"${b${a}}", "nested"},
                    {"${user.name}", "yarn"},
                    {"${hadoop.tmp.dir}", "/tmp/hadoop-yarn"},
                    {"${env.SET:-x}/${env.EMPTY:-x}/${env.EMPTY-x}/${env.NONE-x-y}", "on/x//x-y"},
                    {"${a}${none}${a}", "1${none}${a}"},
                    {"${} ${a b} $a ${a", "${} ${a b} $a ${a"},
                    {"${a}${self}", "${a}${self}"}};
  for (const auto& [written, meant] : cases) {
    const Properties properties =
        properties_of({{"a", "1"}, {"b1", "nested"}, {"user.name", "loses"}, {"self", "x${self}"}, {"key", written}});
    Problems problems;
    EXPECT_EQ(Reader(properties, variables, problems).text("key"), meant);
    EXPECT_FALSE(has_errors(problems));
  }
}

TEST(Reader, LimitsExpansion) {
  const Properties properties = properties_of({{"a", "${b}"},
                                               {"b", "${a}"},
                                               {"one", "1"},
                                               {"most", repeated("${one}", 19)},
                                               {"large", std::string(4 << 20, 'x')},
                                               {"huge", repeated("${large}", 19)}});
  Problems problems;
  Reader reader(properties, problems);
  EXPECT_EQ(reader.text("most"), repeated("1", 19));
  EXPECT_EQ(reader.text("a"), std::nullopt);
  EXPECT_FALSE(reader.text("huge"));
  EXPECT_THAT(lines_of(problems), ElementsAre(HasSubstr("look for a loop"), HasSubstr("256 MiB")));
}

TEST(AclSyntax, TheFirstSpaceDividesUsersFromGroups) {
  const std::vector<std::string> staff{"staff"};
  EXPECT_EQ(Acl::parse("bob,alice,bob staff, ops").text(), "bob,alice staff,ops");
  EXPECT_TRUE(Acl::parse(" staff").allows("eve", staff));
  EXPECT_FALSE(Acl::parse("staff").allows("eve", staff));
  EXPECT_FALSE(Acl::parse("alice, bob").allows("bob", {}));
  EXPECT_FALSE(Acl::parse(" ").allows("eve", staff));
  EXPECT_FALSE(Acl::parse("alice,*").allows("eve", staff));
  EXPECT_TRUE(Acl::parse("alice *").allows_everyone());
  EXPECT_TRUE(Acl::parse("~oozie").allows("eve", {}, "oozie"));
  EXPECT_FALSE(Acl::parse("oozie").allows("eve", {}, "oozie"));
}

}  // namespace
}  // namespace bobbin::conf
