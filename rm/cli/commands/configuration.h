#pragma once

#include "conf/load.h"
#include "rm/cli/commands/command.h"
#include "rm/net/address.h"

namespace bobbin::cli {

/// Adds `--conf` and `-D`.
void describe_configuration(po::options_description& options);
conf::Source configuration_source(const po::variables_map& values);

/// On stderr, a line for each.
void print_problems(const Problems& problems);

/// As Hadoop's clients name themselves: $HADOOP_USER_NAME, or else the account.
std::string calling_user(const conf::Source& source);

/// Where a client on this machine finds a server that was configured with `address`.
net::Address address_to_dial(const conf::Address& address);

}  // namespace bobbin::cli
