#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <iostream>
#include <thread>

#include "rm/cli/commands/web_client.h"
#include "scheduler/model/resource_types.h"
#include "scheduler/model/text.h"

namespace bobbin::cli {
namespace {

using std::chrono::milliseconds;

constexpr double kMaxWaitSeconds = 365.0 * 24 * 3600;
constexpr milliseconds kFirstPause{5};
constexpr milliseconds kLongestPause{100};
/// Even the last look, or the only one, gives the server this long to answer.
constexpr milliseconds kLeastPatience{2000};
constexpr std::size_t kMaxNodesNamed = 20;

void describe_wait(po::options_description& options) {
  options.add_options()("nodes", po::value<int64_t>()->value_name("N"),
                        "Wait for at least N healthy nodes. By default, only for the server.");
  options.add_options()("timeout", po::value<double>()->value_name("S"), "Give up after S seconds. By default, 60.");
  WebClient::describe(options);
}

Result<int64_t> count_healthy_nodes(const WebClient& client, milliseconds patience) {
  const Result<std::string> text = client.get("/ws/v1/cluster/metrics", patience);
  if (!text) return text.error();
  boost::system::error_code fault;
  const boost::json::value metrics = boost::json::parse(*text, fault);
  const boost::json::value* count = metrics.find_pointer("/clusterMetrics/activeNodes", fault);
  if (count != nullptr && count->is_int64()) return count->get_int64();
  return Error{ErrorCode::kRefused, "What answers at " + to_string(client.server()) + " is not a ResourceManager."};
}

/// Whole, unlike `quote`, since the cause tends to come last in a health report; but with no control characters.
std::string node_field(const boost::json::value& node, std::string_view pointer) {
  boost::system::error_code fault;
  const boost::json::value* field = node.find_pointer(pointer, fault);
  std::string text = field != nullptr && field->is_string() ? std::string(field->get_string()) : "";
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
  return text;
}

/// A line for each node that the server knows and cannot use.
std::string describe_other_nodes(const WebClient& client) {
  const Result<std::string> text =
      client.get("/ws/v1/cluster/nodes?states=NEW,UNHEALTHY,DECOMMISSIONING,DECOMMISSIONED,LOST,REBOOTED,SHUTDOWN",
                 kLeastPatience);
  if (!text) return text.error().message + "\n";
  boost::system::error_code fault;
  const boost::json::value listing = boost::json::parse(*text, fault);
  const boost::json::value* found = listing.find_pointer("/nodes/node", fault);
  if (found == nullptr || !found->is_array() || found->get_array().empty()) {
    return "No other node has registered. The server's log names any that it turned away; if there are none, check "
           "that the NodeManagers run, and their yarn.resourcemanager.resource-tracker.address.\n";
  }
  const boost::json::array& nodes = found->get_array();
  std::string lines;
  for (std::size_t index = 0; index < std::min(nodes.size(), kMaxNodesNamed); ++index) {
    const std::string report = node_field(nodes[index], "/healthReport");
    lines.append("  ")
        .append(node_field(nodes[index], "/id"))
        .append(" is ")
        .append(node_field(nodes[index], "/state"));
    lines.append(report.empty() ? "" : ": ").append(report).append("\n");
  }
  if (nodes.size() > kMaxNodesNamed) lines += "  and " + std::to_string(nodes.size() - kMaxNodesNamed) + " more\n";
  return lines;
}

int wait_for_cluster(const po::variables_map& values) {
  const int64_t wanted = values.contains("nodes") ? values["nodes"].as<int64_t>() : 0;
  const double seconds = values.contains("timeout") ? values["timeout"].as<double>() : 60;
  if (wanted < 0) throw po::error("--nodes cannot be negative");
  const bool in_range = seconds >= 0 && seconds <= kMaxWaitSeconds;
  if (!in_range) throw po::error("--timeout takes seconds, from 0 to a year's");
  const auto deadline = std::chrono::steady_clock::now() + milliseconds(static_cast<int64_t>(seconds * 1000));
  const auto time_left = [&] { return std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now()); };

  for (milliseconds pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    // Found anew each time: an ephemeral server may have yet to write its folder, or to replace what is there.
    const Result<WebClient> client = WebClient::find(values);
    const Result<int64_t> healthy =
        client ? count_healthy_nodes(*client, std::max(time_left(), kLeastPatience)) : client.error();
    if (healthy && *healthy >= wanted) return 0;
    if (!healthy && healthy.error().code == ErrorCode::kInvalidConfiguration) {
      std::cerr << healthy.error().message << "\n";
      return 1;
    }
    if (time_left() > milliseconds::zero()) {
      std::this_thread::sleep_for(std::min(pause, time_left()));
      continue;
    }
    std::cerr << "After " << seconds << " s, ";
    if (healthy) {
      std::cerr << with_thousands(*healthy) << " of " << with_thousands(wanted) << " nodes are healthy at "
                << to_string(client->server()) << ".\n"
                << describe_other_nodes(*client);
    } else {
      std::cerr << "the server is not up. " << healthy.error().message << "\n";
    }
    return 1;
  }
}

}  // namespace

const Command kWait{"wait", "Wait until the server is up and enough nodes are healthy, or say what is missing.",
                    describe_wait, wait_for_cluster};

}  // namespace bobbin::cli
